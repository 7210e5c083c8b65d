use super::{Failed, Parsed, Parser};
use crate::ast::*;
use crate::lex::Kind;
use crate::report::syntax_error;

impl Parser<'_> {
    /// `{ statement* }`
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let outside = self.contraction_here();
        let open = self.expect(Kind::LBrace)?;
        let (mut stmts, mut may_contract) = (Vec::new(), true);
        self.scoped(|this| {
            while !matches!(this.kind(), Kind::RBrace | Kind::End) && !this.starts_function() {
                may_contract &= this.contraction_here();
                stmts.push(this.statement());
            }
        });
        self.contraction_here();
        self.may_contract = outside;
        if self.eat(Kind::RBrace) {
            self.check_alignment(open, self.previous().span);
        } else {
            self.unclosed_block(open);
        }
        Ok(Block { stmts, may_contract, span: self.since(open) })
    }

    /// Takes in the pragmas up to the token at hand, and says whether they allow contraction.
    fn contraction_here(&mut self) -> bool {
        while let [(token, is_allowed), later @ ..] = self.contraction
            && *token <= self.at
        {
            (self.may_contract, self.contraction) = (*is_allowed, later);
        }
        self.may_contract
    }

    /// `word+ *? name ( … ) {`, which no statement looks like.
    fn starts_function(&self) -> bool {
        if !self.starts_specifiers(0) || self.is_misused_keyword() {
            return false;
        }
        let ahead = &self.tokens[self.at..];
        let in_head = |kind: Kind| kind.is_keyword() || matches!(kind, Kind::Word | Kind::Star);
        let head = ahead.iter().take_while(|token| in_head(token.kind)).count();
        let is_named = ahead[head].kind == Kind::LParen && ahead[head - 1].kind == Kind::Word;
        let ends =
            |at: &usize| matches!(ahead[*at].kind, Kind::Semicolon | Kind::LBrace | Kind::Eq);
        is_named
            && head > 1
            && (head..ahead.len()).find(ends).is_some_and(|at| {
                (ahead[at - 1].kind, ahead[at].kind) == (Kind::RParen, Kind::LBrace)
            })
    }

    fn statement(&mut self) -> Stmt {
        let (start, first) = (self.span(), self.at);
        let kind = self.nested(Self::statement_kind).unwrap_or_else(|Failed| {
            self.skip_statement(first);
            StmtKind::Error
        });
        Stmt { kind, span: self.since(start) }
    }

    /// One statement with its labels, where C takes only one.
    fn body(&mut self) -> Stmt {
        let is_label = |stmt: &Stmt| {
            matches!(stmt.kind, StmtKind::Label(_) | StmtKind::Case { .. } | StmtKind::Default)
        };
        let first = self.scoped(Self::statement);
        if let StmtKind::Declaration(_) = first.kind {
            let error = syntax_error(first.span, "a declaration cannot stand alone here");
            self.report.add(error.hint("put it in braces, with the code that uses it"));
        }
        if !is_label(&first) {
            return first;
        }
        let mut stmts = vec![first];
        while stmts.last().is_some_and(is_label) {
            stmts.push(self.statement());
        }
        let span = self.since(stmts[0].span);
        Stmt { kind: StmtKind::Block(Block { stmts, may_contract: self.may_contract, span }), span }
    }

    fn statement_kind(&mut self) -> Parsed<StmtKind> {
        match self.kind() {
            Kind::LBrace => self.block().map(StmtKind::Block),
            Kind::If => self.if_statement(),
            Kind::For | Kind::While | Kind::Do => self.loop_statement(),
            Kind::Switch => {
                self.bump();
                Ok(StmtKind::Switch { selector: self.condition()?, body: Box::new(self.body()) })
            }
            Kind::Attribute => self.attributed_statement(),
            _ => self.simple_statement(),
        }
    }

    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        while self.eat(Kind::Extension) {}
        let kind = match self.kind() {
            Kind::Semicolon => StmtKind::Empty,
            Kind::Case | Kind::Default => return self.case_label(),
            Kind::Word if self.peek(1).kind == Kind::Colon && self.peek(2).kind != Kind::Colon => {
                let label = self.take_ident();
                self.bump();
                return Ok(StmtKind::Label(label));
            }
            Kind::Goto | Kind::Break | Kind::Continue | Kind::Return => match self.bump().kind {
                Kind::Goto => StmtKind::Goto(self.ident("a label")?),
                Kind::Break => StmtKind::Break,
                Kind::Continue => StmtKind::Continue,
                _ if matches!(self.kind(), Kind::Semicolon | Kind::RBrace) => {
                    StmtKind::Return(None)
                }
                _ => StmtKind::Return(Some(self.expr()?)),
            },
            Kind::StaticAssert => {
                return Ok(StmtKind::StaticAssert(Box::new(self.static_assert()?)));
            }
            _ => return self.declaration_or_expr(),
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn declaration_or_expr(&mut self) -> Parsed<StmtKind> {
        self.refuse_foreign()?;
        if self.starts_declaration() && !self.is_misused_keyword() {
            return Ok(StmtKind::Declaration(Box::new(self.declaration()?)));
        }
        let expr = self.expr()?;
        self.semicolon()?;
        Ok(StmtKind::Expr(expr))
    }

    /// `(case range | default) :`
    fn case_label(&mut self) -> Parsed<StmtKind> {
        let kind = match self.bump().kind {
            Kind::Default => StmtKind::Default,
            _ => self
                .range()
                .map(|(first, last)| StmtKind::Case { first, last: last.map(Box::new) })?,
        };
        self.expect(Kind::Colon)?;
        Ok(kind)
    }

    /// Attributes that start a statement matter only if it is a declaration.
    fn attributed_statement(&mut self) -> Parsed<StmtKind> {
        let attributes = self.attributes()?;
        let mut kind = self.statement_kind()?;
        if let StmtKind::Declaration(declaration) = &mut kind {
            declaration.specifiers.attributes.extend(attributes);
        }
        Ok(kind)
    }

    /// `( expr )`. After an error in it, the statement that it controls is still parsed.
    fn condition(&mut self) -> Parsed<Expr> {
        let (start, open) = (self.span(), self.at);
        if self.kind() != Kind::LParen {
            return Err(self.expected("`(`"));
        }
        Ok(self.enclosed(Kind::LParen, Self::expr).unwrap_or_else(|Failed| {
            self.skip_parentheses(open);
            self.node(start, ExprKind::Error)
        }))
    }

    /// `if condition body (else if condition body)* (else body)?`
    fn if_statement(&mut self) -> Parsed<StmtKind> {
        let mut arms = Vec::with_capacity(1);
        while self.eat(Kind::If) {
            arms.push(Arm { condition: self.condition()?, body: self.body() });
            if !self.eat(Kind::Else) {
                return Ok(StmtKind::If { arms, otherwise: None });
            }
        }
        Ok(StmtKind::If { arms, otherwise: Some(Box::new(self.body())) })
    }

    /// `for header body | while condition body | do body while condition ;`
    fn loop_statement(&mut self) -> Parsed<StmtKind> {
        let keyword = self.bump();
        let (body, tests_last) =
            (Stmt { kind: StmtKind::Empty, span: keyword.span }, keyword.kind == Kind::Do);
        let mut out = Box::new(Loop { init: None, condition: None, step: None, body, tests_last });
        self.scoped(|this| {
            let open = this.at;
            match keyword.kind {
                Kind::While => out.condition = Some(this.condition()?),
                Kind::For if this.for_header(&mut out).is_err() => this.skip_parentheses(open),
                _ => {}
            }
            out.body = this.body();
            if tests_last {
                if !this.eat(Kind::While) {
                    return Err(this.expected("`while`"));
                }
                out.condition = Some(this.condition()?);
                this.semicolon()?;
            }
            Ok(StmtKind::Loop(out))
        })
    }

    /// `( (declaration | expr? ;) expr? ; expr? )`
    fn for_header(&mut self, out: &mut Loop) -> Parsed<()> {
        self.enclosed(Kind::LParen, |this| {
            let start = this.span();
            if !this.eat(Kind::Semicolon) {
                out.init =
                    Some(Stmt { kind: this.declaration_or_expr()?, span: this.since(start) });
            }
            out.condition = (this.kind() != Kind::Semicolon).then(|| this.expr()).transpose()?;
            this.expect(Kind::Semicolon)?;
            out.step = (this.kind() != Kind::RParen).then(|| this.expr()).transpose()?;
            Ok(())
        })
    }
}
