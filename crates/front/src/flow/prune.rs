//! Drops statements that are never reached or do nothing, and blank lines that part nothing.

use clport_ir::{Block, Stmt, StmtKind};

pub fn prune(body: &mut Block) {
    prune_block(body);
    drop_last(body, |kind| matches!(kind, StmtKind::Return(None)));
}

/// Gives whether control can reach the block's end.
fn prune_block(block: &mut Block) -> bool {
    let (mut is_reached, mut was_reached) = (true, true);
    block.retain_mut(|stmt| {
        let follows_jump =
            was_reached && matches!(stmt.kind, StmtKind::Comment { trailing: true, .. });
        was_reached = is_reached;
        is_reached = is_reached && prune_statement(stmt);
        was_reached || follows_jump
    });
    tidy_comments(block);
    is_reached
}

fn prune_statement(stmt: &mut Stmt) -> bool {
    match &mut stmt.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => return false,
        StmtKind::If(_, yes, no) => return prune_block(yes) | prune_block(no),
        StmtKind::Switch(_, cases) => {
            cases.retain(|case| case.is_default || !case.values.is_empty());
            for case in cases {
                prune_block(&mut case.body);
                drop_last(&mut case.body, |kind| matches!(kind, StmtKind::Break));
            }
        }
        _ => stmt.blocks_mut(|inner| _ = prune_block(inner)),
    }
    true
}

fn drop_last(block: &mut Block, is_needless: fn(&StmtKind) -> bool) {
    let last = block.iter().rposition(|stmt| !matches!(stmt.kind, StmtKind::Comment { .. }));
    if let Some(last) = last.filter(|&last| is_needless(&block[last].kind)) {
        block.remove(last);
        tidy_comments(block);
    }
}

fn tidy_comments(block: &mut Block) {
    let (mut after_code, mut after_blank) = (false, true);
    block.retain_mut(|stmt| {
        let StmtKind::Comment { text, trailing } = &mut stmt.kind else {
            (after_code, after_blank) = (true, false);
            return true;
        };
        *trailing &= std::mem::take(&mut after_code);
        !std::mem::replace(&mut after_blank, text.is_empty()) || !text.is_empty()
    });
    block.pop_if(|last| matches!(&last.kind, StmtKind::Comment { text, .. } if text.is_empty()));
}
