//! Carries the author's comments and blank lines into the IR.

use crate::context::Context;
use clport_ir::StmtKind;
use clport_source::{Comment, SourceFile, Span};
use clport_syntax::ast;

/// How far the text of a function has been read for comments.
pub struct CommentCursor {
    /// Empty, at the end of what has been read.
    read: Span,
}

impl Default for CommentCursor {
    fn default() -> Self {
        CommentCursor { read: Span::NONE }
    }
}

impl<'a> Context<'a> {
    pub(super) fn open_block(&mut self, block: Span) {
        self.read_up_to(block, block.start + 1);
    }

    pub(super) fn close_block(&mut self, block: Span) {
        self.comments_before(Span { start: block.end.saturating_sub(1), ..block });
        self.read_up_to(block, block.end);
    }

    pub(super) fn commented_statement(&mut self, stmt: &ast::Stmt) {
        self.comments_before(stmt.span);
        self.read_up_to(stmt.span, stmt.span.start);
        let start = self.body.block.len();
        self.statement(stmt);
        let is_label = matches!(
            stmt.kind,
            ast::StmtKind::Label(_) | ast::StmtKind::Case { .. } | ast::StmtKind::Default
        );
        let is_read = self.body.comments.read.file == stmt.span.file
            && self.body.comments.read.end > stmt.span.end;
        self.read_up_to(stmt.span, stmt.span.end);
        let Some(file) = self.commented_file(stmt.span).filter(|_| !is_read) else { return };
        let next = file.comments.partition_point(|comment| comment.start < stmt.span.end);
        let Some(comment) = file.comments.get(next) else { return };
        if text(file, stmt.span.end, comment.start).bytes().all(|byte| matches!(byte, b' ' | b'\t'))
        {
            self.read_up_to(stmt.span, comment.end);
            // A declaration in local memory leaves no statement for its comment to follow.
            if self.body.block.len() > start {
                self.emit_comment(file, *comment, !is_label, stmt.span);
            }
        }
    }

    /// The comment that ends on the line above a function.
    pub fn comment_above(&self, function: Span) -> Vec<String> {
        let Some(file) = self.commented_file(function) else { return Vec::new() };
        let is_adjacent = |gap: &str| gap.trim().is_empty() && !has_blank_line(gap);
        let starts_line = |comment: &&Comment| {
            text(file, 0, comment.start)
                .trim_end_matches([' ', '\t'])
                .bytes()
                .next_back()
                .is_none_or(|it| it == b'\n')
        };
        let comments = comments_leading_to(file, 0, function.start, is_adjacent);
        comments.iter().filter(starts_line).flat_map(|comment| lines(file, *comment)).collect()
    }

    fn commented_file(&self, span: Span) -> Option<&'a SourceFile> {
        self.sources.file(span.file).filter(|_| !self.in_library())
    }

    fn read_up_to(&mut self, span: Span, position: u32) {
        let read = &mut self.body.comments.read;
        if read.file != span.file || read.end < position {
            *read = Span::new(span.file, position, position);
        }
    }

    fn comments_before(&mut self, next: Span) {
        let read = self.body.comments.read;
        let Some(file) =
            self.commented_file(next).filter(|_| read.file == next.file && read.end < next.start)
        else {
            return;
        };
        // What precedes other directives may be about code that they left out.
        let is_empty = |gap: &str| {
            gap.lines().map(str::trim).all(|it| it.is_empty() || it.starts_with("#pragma"))
        };
        let mut position = read.end;
        for comment in comments_leading_to(file, read.end, next.start, is_empty) {
            self.blank_line_in(text(file, position, comment.start), next);
            self.emit_comment(file, *comment, false, next);
            position = comment.end;
        }
        self.blank_line_in(text(file, position, next.start), next);
    }

    fn blank_line_in(&mut self, gap: &str, near: Span) {
        if has_blank_line(gap) {
            self.emit(
                StmtKind::Comment { text: String::new(), trailing: false },
                Span::new(near.file, near.start, near.start),
            );
        }
    }

    fn emit_comment(&mut self, file: &SourceFile, comment: Comment, trailing: bool, near: Span) {
        let span = Span::new(near.file, comment.start, comment.end);
        for (index, text) in lines(file, comment).into_iter().enumerate() {
            self.emit(StmtKind::Comment { text, trailing: trailing && index == 0 }, span);
        }
    }
}

fn text(file: &SourceFile, start: u32, end: u32) -> &str {
    file.text.get(start as usize..end as usize).unwrap_or_default()
}

fn has_blank_line(gap: &str) -> bool {
    gap.split_inclusive('\n').skip(1).any(|line| line.ends_with('\n') && line.trim().is_empty())
}

/// The last comments between `start` and `end`, as far back as the gaps after them pass `bridges`.
fn comments_leading_to(
    file: &SourceFile,
    start: u32,
    end: u32,
    bridges: impl Fn(&str) -> bool,
) -> &[Comment] {
    let before = &file.comments[..file.comments.partition_point(|comment| comment.end <= end)];
    let mut position = end;
    let leading = before.iter().rev().take_while(|comment| {
        let gap = text(file, comment.end, std::mem::replace(&mut position, comment.start));
        comment.start >= start && bridges(gap)
    });
    &before[before.len() - leading.count()..]
}

/// Its words, line by line, without delimiters or a margin of stars.
fn lines(file: &SourceFile, comment: Comment) -> Vec<String> {
    let whole = text(file, comment.start, comment.end);
    let (inner, margin) = match whole.strip_prefix("/*") {
        Some(rest) => (rest.strip_suffix("*/").unwrap_or(rest).trim_end_matches('*'), '*'),
        None => (whole, '/'),
    };
    let lines = inner.split(['\n', '\r']).map(|line| line.trim().trim_start_matches(margin).trim());
    lines.filter(|line| !line.is_empty()).map(String::from).collect()
}
