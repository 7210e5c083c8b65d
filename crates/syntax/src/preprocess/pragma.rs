//! The pragmas that change a program's meaning, each honoured or refused. As C asks, the others are
//! ignored: every extension that we have is always on, and the back end decides what to unroll.

use super::{Preprocessor, define::Macro};
use crate::ast::{ExprKind, IntLiteral};
use crate::attributes::{Treatment, treatment};
use crate::lex::{Kind, Symbol, Token, literal};
use clport_source::{Code, Diagnostic};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct State {
    /// Each with its label, if it has one.
    pushed_packing: Vec<(Option<Symbol>, Option<u64>)>,
    pushed_macros: Vec<(Symbol, Option<Rc<Macro>>)>,
}

impl Preprocessor<'_, '_> {
    /// `_Pragma("…")`, which leaves no token.
    pub(super) fn pragma_operator(&mut self, operator: Token) -> Option<Kind> {
        let operand = self.operand(operator);
        let text = match self.expand_all(&operand)[..] {
            [text] if text.kind == Kind::StringLiteral => literal::string(self.spelling(text)).ok(),
            _ => None,
        };
        let Some(text) = text else {
            self.out.report.error(operator.span, "`_Pragma` takes one string");
            return None;
        };
        let mut line = self.tokenize(&String::from_utf8_lossy(&text));
        line.iter_mut().for_each(|token| token.span = operator.span);
        self.pragma(&line);
        None
    }

    pub(super) fn pragma(&mut self, line: &[Token]) {
        let texts: Vec<String> = line.iter().map(|&token| self.spelling(token).into()).collect();
        let words: Vec<&str> = texts.iter().map(String::as_str).collect();
        match words[..] {
            ["once"] => {
                let file = self.files.top().lexer.file;
                self.files.only_once.insert(file);
            }
            ["pack", "(", .., ")"] => self.pack(line[0], &line[2..line.len() - 1]),
            ["push_macro", "(", name, ")"] => {
                let name = self.out.symbols.intern(name.trim_matches('"'));
                let definition = self.word(name).definition.clone();
                self.pragmas.pushed_macros.push((name, definition));
            }
            ["pop_macro", "(", name, ")"] => {
                let name = self.out.symbols.intern(name.trim_matches('"'));
                if let Some(at) = self.pragmas.pushed_macros.iter().rposition(|it| it.0 == name) {
                    self.word(name).definition = self.pragmas.pushed_macros.remove(at).1;
                }
            }
            ["OPENCL" | "STDC", "FP_CONTRACT", ..] => self.contraction(&line[1..]),
            ["clang", "fp", ..] if !words.contains(&"eval_method") => {
                if let Some(at) = words.iter().position(|&word| word == "contract") {
                    self.set_contraction(words.get(at + 2) != Some(&"off"));
                }
            }
            ["GCC", "error", ..] => {
                let message = format!("#pragma {}", self.out.symbols.join(line));
                self.out.report.error(line[0].span, message);
            }
            _ if changes_meaning(&words) => {
                let message = format!("`#pragma {}` is not supported", self.out.symbols.join(line));
                let error = Diagnostic::error(Code::Unsupported, message).at(line[0].span);
                let hint = "it changes what the program means, so it cannot be passed over";
                self.out.report.add(error.hint(hint));
            }
            _ => {}
        }
    }

    /// `FP_CONTRACT (ON | OFF | DEFAULT)`
    fn contraction(&mut self, line: &[Token]) {
        match line.get(1).map(|&switch| self.spelling(switch)) {
            Some("OFF") => self.set_contraction(false),
            Some("ON" | "DEFAULT") => self.set_contraction(true),
            _ => self.ignore(line[0], "`FP_CONTRACT` takes `ON`, `OFF` or `DEFAULT`"),
        }
    }

    fn set_contraction(&mut self, is_allowed: bool) {
        self.out.contraction.push((self.out.tokens.len(), is_allowed));
    }

    /// `pack ( (push | pop | show)? label? bytes? )`
    fn pack(&mut self, keyword: Token, operands: &[Token]) {
        let operands = self.expand_all(operands);
        let number = operands.last().filter(|last| last.kind == Kind::Number);
        let given = match number.map(|&number| literal::number(self.spelling(number))) {
            None => None,
            Some(Ok(ExprKind::Int(IntLiteral {
                value: bytes @ (0 | 1 | 2 | 4 | 8 | 16), ..
            }))) => Some(bytes),
            Some(_) => return self.ignore(keyword, "`pack` takes 1, 2, 4, 8 or 16"),
        };
        let label = operands.get(2).filter(|it| it.kind != Kind::Number).map(|it| it.symbol);
        let current = self.out.packing.last().and_then(|&(_, value)| value);
        let kept = match operands.first().map(|&first| self.spelling(first)) {
            Some("push") => {
                self.pragmas.pushed_packing.push((label, current));
                current
            }
            Some("pop") => {
                let pushed = &mut self.pragmas.pushed_packing;
                let at = pushed.iter().rposition(|it| label.is_none() || it.0 == label);
                at.map_or(current, |at| pushed.split_off(at)[0].1)
            }
            Some("show") => current,
            Some(_) if given.is_none() => {
                return self.ignore(keyword, "`pack` takes a number, `push` or `pop`");
            }
            _ => None,
        };
        self.out.packing.push((self.out.tokens.len(), given.or(kept).filter(|&bytes| bytes > 0)));
    }

    /// For a pragma that is written wrongly, which clang ignores too.
    fn ignore(&mut self, keyword: Token, reason: &str) {
        self.out.report.warn(keyword.span, format!("this pragma has no effect: {reason}"));
    }
}

/// Of the pragmas that are not honoured.
fn changes_meaning(words: &[&str]) -> bool {
    match words {
        ["clang", "attribute", rest @ ..] => rest
            .iter()
            .any(|word| matches!(treatment(word), Treatment::Honoured | Treatment::Refused)),
        ["weak", rest @ ..] => rest.contains(&"="),
        ["OPENCL", "SELECT_ROUNDING_MODE", mode] => *mode != "rte",
        ["STDC", "FENV_ROUND", mode] => !matches!(*mode, "FE_TONEAREST" | "FE_DYNAMIC"),
        ["ms_struct", switch] => *switch == "on",
        ["scalar_storage_order", order, ..] => *order == "big",
        ["clang", "fp", ..] | ["options", "align", ..] | ["align", "=" | "(", ..] => true,
        ["redefine_extname", ..] => true,
        _ => false,
    }
}
