//! Going through a unit's functions. A body is changed only through here, so that its survey is renewed.

use super::Unit;
use crate::ir_ext::callees_first;
use crate::survey::{Form, Survey};
use clport_ir::*;
use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

const STATEMENTS_AT_ONCE: usize = 32;

pub type Surveyed = Rc<[(FunctionId, Rc<Survey>)]>;

#[derive(Default)]
pub struct Surveys {
    by_function: RefCell<Vec<Option<Rc<Survey>>>>,
    /// It outlives an edit that leaves the calls as they were, as most do.
    reached: RefCell<Surveyed>,
    is_stale: Cell<bool>,
}

impl Surveys {
    fn renew(&self, id: FunctionId, survey: Survey) {
        *self.slot(id) = Some(Rc::new(survey));
        self.is_stale.set(true);
    }

    fn slot(&self, id: FunctionId) -> RefMut<'_, Option<Rc<Survey>>> {
        RefMut::map(self.by_function.borrow_mut(), |known| {
            known.resize(known.len().max(id.index() + 1), None);
            &mut known[id.index()]
        })
    }
}

impl Unit<'_> {
    /// The functions that the entry point reaches, each after those it calls, as they are now.
    pub fn functions(&self) -> Surveyed {
        let mut reached = self.surveys.reached.borrow_mut();
        if self.surveys.is_stale.take() {
            let renewed: Surveyed = reached.iter().map(|&(id, _)| (id, self.survey(id))).collect();
            let same_calls = renewed
                .iter()
                .zip(&**reached)
                .all(|((_, new), (_, old))| Rc::ptr_eq(new, old) || new.callees == old.callees);
            *reached = if same_calls { renewed } else { Surveyed::default() };
        }
        if reached.is_empty() {
            let callees = |id, found: &mut Vec<_>| found.extend(&self.survey(id).callees);
            let mut order = callees_first(self.entry, &callees);
            order.retain(|id| !self.natives.contains(id));
            *reached = order.into_iter().map(|id| (id, self.survey(id))).collect();
        }
        reached.clone()
    }

    pub fn survey(&self, id: FunctionId) -> Rc<Survey> {
        let Function { body, vars, .. } = &self.module.functions[id];
        self.surveys.slot(id).get_or_insert_with(|| Rc::new(Survey::of(body, vars))).clone()
    }

    pub fn has(&self, form: Form) -> bool {
        self.functions().iter().any(|(_, survey)| survey.has(form))
    }

    pub fn set_entry(&mut self, entry: FunctionId) {
        self.entry = entry;
        self.surveys.reached.take();
    }

    /// `edit` says whether it changed anything that a survey or the simplifier looks at.
    pub fn revise_body(
        &mut self,
        id: FunctionId,
        edit: impl FnOnce(&mut Self, &mut Block) -> bool,
    ) {
        let mut body = std::mem::take(&mut self.module.functions[id].body);
        if edit(self, &mut body) {
            // Now, while the body is in the cache.
            let survey = Survey::of(&body, &self.module.functions[id].vars);
            self.surveys.renew(id, survey);
        }
        self.module.functions[id].body = body;
    }

    /// [`Self::revise_body`] for the user's functions with floats, unless fast math lets the driver have
    /// its way. The library places its own guards.
    pub fn guard_floats(&mut self, guard: impl Fn(&mut Self, &mut Block, &Survey) -> bool) {
        if self.module.fast_math {
            return;
        }
        for &(id, ref survey) in self.functions().iter() {
            if !self.module.functions[id].library && survey.has_lanes(|lane, _| lane.is_float()) {
                self.revise_body(id, |unit, body| guard(unit, body, survey));
            }
        }
    }

    pub fn edit_body(&mut self, id: FunctionId, edit: impl FnOnce(&mut Self, &mut Block)) {
        self.revise_body(id, |unit, body| {
            edit(unit, body);
            true
        });
    }

    pub fn edit_bodies(
        &mut self,
        wanted: impl Fn(&Survey) -> bool,
        mut edit: impl FnMut(&mut Self, FunctionId, &mut Block),
    ) {
        for (id, survey) in self.functions().iter() {
            if wanted(survey) {
                self.edit_body(*id, |unit, body| edit(unit, *id, body));
            }
        }
    }

    /// Offers the outermost statements, a few at a time, to be changed in place. They are then surveyed
    /// while still in the cache, however long the body is.
    pub fn edit_stmts(&mut self, id: FunctionId, mut edit: impl FnMut(&mut Self, &mut [Stmt])) {
        let mut survey = Survey::blank(&self.module.functions[id].vars);
        let mut body = std::mem::take(&mut self.module.functions[id].body);
        for stmts in body.chunks_mut(STATEMENTS_AT_ONCE) {
            edit(self, stmts);
            survey.add(stmts);
        }
        self.module.functions[id].body = body;
        self.surveys.renew(id, survey);
    }

    /// Offers every expression of the `wanted` bodies, operands first, to be changed in place.
    pub fn edit_exprs(
        &mut self,
        wanted: impl Fn(&Survey) -> bool,
        mut edit: impl FnMut(&mut Self, &mut Expr),
    ) {
        for (id, _) in self.functions().iter().filter(|(_, survey)| wanted(survey)) {
            self.edit_stmts(*id, |unit, stmts| walk_exprs_mut(stmts, &mut |expr| edit(unit, expr)));
        }
    }

    /// False if some body was changed behind this module's back.
    pub fn surveys_are_current(&self) -> bool {
        self.functions().iter().all(|(id, kept)| {
            let Function { body, vars, .. } = &self.module.functions[*id];
            let fresh = Survey::of(body, vars);
            fresh.is_simplified.set(kept.is_simplified.get());
            **kept == fresh
        })
    }
}
