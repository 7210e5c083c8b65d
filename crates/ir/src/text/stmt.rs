use super::Text;
use crate::{Expr, Fences, MemoryOrder, Stmt, StmtKind};
use std::fmt::{self, Formatter};

impl Text<'_> {
    /// Writes the braces and what is between them; the caller ends the line.
    pub(super) fn block(&self, f: &mut Formatter<'_>, block: &[Stmt], depth: usize) -> fmt::Result {
        write!(f, " {{")?;
        for stmt in block {
            match &stmt.kind {
                StmtKind::Comment { trailing: true, .. } => write!(f, " ")?,
                StmtKind::Comment { text, .. } if text.is_empty() => writeln!(f)?,
                _ => new_line(f, depth + 1)?,
            }
            write!(f, "{}", self.header(stmt))?;
            self.inner_blocks(f, stmt, depth + 1)?;
        }
        if !block.is_empty() {
            new_line(f, depth)?;
        }
        write!(f, "}}")
    }

    fn inner_blocks(&self, f: &mut Formatter<'_>, stmt: &Stmt, depth: usize) -> fmt::Result {
        let further = |f: &mut Formatter<'_>, keyword: &str, block: &[Stmt]| match block {
            [] => Ok(()),
            _ => write!(f, " {keyword}").and(self.block(f, block, depth)),
        };
        match &stmt.kind {
            StmtKind::If(_, yes, no) => self.block(f, yes, depth).and(further(f, "else", no)),
            StmtKind::Loop(parts) => {
                self.block(f, &parts.body, depth).and(further(f, "step", &parts.step))?;
                parts.repeat_if.iter().try_for_each(|it| write!(f, " repeat if {}", self.expr(it)))
            }
            StmtKind::Switch(selector, cases) => cases.iter().try_for_each(|case| {
                let values =
                    case.values.iter().map(|&bits| self.expr(&Expr::constant(selector.ty, bits)));
                let labels: Vec<_> =
                    values.chain(case.is_default.then(|| "default".into())).collect();
                new_line(f, depth)?;
                write!(f, "case {}", labels.join(", "))?;
                self.block(f, &case.body, depth)
            }),
            _ => Ok(()),
        }
    }

    /// A statement without its blocks.
    pub fn header(&self, stmt: &Stmt) -> String {
        let action = match &stmt.kind {
            StmtKind::Declare(var, None) => return format!("var {}", self.typed_var(*var)),
            StmtKind::Declare(_, Some(value)) => self.expr(value),
            StmtKind::Assign(place, value) => {
                format!("{} = {}", self.expr(place), self.expr(value))
            }
            StmtKind::Call { function, arguments, .. } => {
                format!("call {}({})", self.module.functions[*function].name, self.list(arguments))
            }
            StmtKind::Atomic { op, pointer, operands, order, .. } => {
                let arguments = [std::slice::from_ref(pointer), operands].concat();
                format!("atomic {op:?}({}){}", self.list(&arguments), ordered(*order))
            }
            StmtKind::SubGroup { op, operands, .. } => {
                format!("sub-group {op:?}({})", self.list(operands))
            }
            StmtKind::Printf { format, arguments, .. } => {
                format!("printf#{format}({})", self.list(arguments))
            }
            StmtKind::Barrier(fences) => format!("barrier{}", spaces(*fences)),
            StmtKind::Fence(fences, order) => {
                format!("fence{}{}", spaces(*fences), ordered(*order))
            }
            StmtKind::If(condition, ..) => format!("if {}", self.expr(condition)),
            StmtKind::Loop(parts) => self.with_operand("loop", " while ", parts.condition.as_ref()),
            StmtKind::Switch(selector, _) => format!("switch {}", self.expr(selector)),
            StmtKind::Break => "break".into(),
            StmtKind::Continue => "continue".into(),
            StmtKind::Return(value) => self.with_operand("return", " ", value.as_ref()),
            StmtKind::Comment { text, .. } if text.is_empty() => String::new(),
            StmtKind::Comment { text, .. } => format!("// {text}"),
        };
        stmt.declared()
            .map(|var| format!("var {} = {action}", self.typed_var(var)))
            .unwrap_or(action)
    }

    fn with_operand(&self, keyword: &str, joint: &str, operand: Option<&Expr>) -> String {
        operand.map_or_else(|| keyword.into(), |it| format!("{keyword}{joint}{}", self.expr(it)))
    }
}

fn new_line(f: &mut Formatter<'_>, depth: usize) -> fmt::Result {
    write!(f, "\n{:1$}", "", depth * 2)
}

fn spaces(fences: Fences) -> String {
    [(fences.local, " local"), (fences.global, " global")]
        .map(|(on, name)| if on { name } else { "" })
        .concat()
}

fn ordered(order: Option<MemoryOrder>) -> String {
    let Some(MemoryOrder { acquires, releases, scope }) = order else { return String::new() };
    let word = |holds, word| if holds { word } else { "" };
    format!("{}{} in {scope:?}", word(acquires, " acquire"), word(releases, " release"))
}
