//! The diagnostics of a whole plan: one for each place in the source, with a count.

use super::Findings;
use super::silence::is_silenced;
use crate::Group;
use crate::code::Executable;
use clport_job::number::grouped;
use clport_source::{Code, Diagnostic, Severity, Sources};

#[derive(Default)]
pub struct Reports(Vec<Report>);

struct Report {
    diagnostic: Diagnostic,
    group: Option<Group>,
    count: u64,
}

impl Reports {
    pub fn add_findings(&mut self, exe: &Executable, launch: usize, findings: Findings) {
        for finding in findings.into_iter() {
            let (diagnostic, count) = (finding.describe(exe), finding.count);
            let group = Some(Group { launch, id: exe.group_id(finding.group) });
            match self.0.iter_mut().find(|old| is_repeat(&old.diagnostic, &diagnostic)) {
                Some(old) => old.count += count,
                None => self.0.push(Report { diagnostic, group, count }),
            }
        }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        if !self.0.iter().any(|report| report.diagnostic == diagnostic) {
            self.0.push(Report { diagnostic, group: None, count: 1 });
        }
    }

    /// The gravest first, each with its group.
    pub fn finish(self, sources: &Sources) -> (Vec<Diagnostic>, Vec<Option<Group>>) {
        let is_shown = |diagnostic: &Diagnostic| {
            let may_be_silenced = !matches!(diagnostic.code, Code::Timeout | Code::Limit);
            !(may_be_silenced && is_silenced(diagnostic, sources)
                || self.0.iter().any(|other| outweighs(&other.diagnostic, diagnostic)))
        };
        let by_severity = [Severity::Error, Severity::Warning, Severity::Note].into_iter();
        by_severity
            .flat_map(|severity| self.0.iter().filter(move |it| it.diagnostic.severity == severity))
            .filter(|report| is_shown(&report.diagnostic))
            .map(|report| {
                let mut diagnostic = report.diagnostic.clone();
                if report.count > 1 {
                    diagnostic.message += &format!(" (the first of {})", grouped(report.count));
                }
                (diagnostic, report.group)
            })
            .unzip()
    }
}

/// The same fault at the same place, or the same race seen from its other side.
fn is_repeat(old: &Diagnostic, new: &Diagnostic) -> bool {
    let other_side = |race: &Diagnostic| race.labels.get(1).map(|label| label.span);
    let is_mirrored = new.code == Code::DataRace
        && other_side(old) == new.span()
        && other_side(new) == old.span();
    (old.code, old.severity) == (new.code, new.severity)
        && (old.span() == new.span() || is_mirrored)
}

/// Whether `grave` leaves nothing for `mild` to say about their place.
fn outweighs(grave: &Diagnostic, mild: &Diagnostic) -> bool {
    let is_related =
        grave.code == mild.code || (grave.code, mild.code) == (Code::DataRace, Code::SameValue);
    is_related
        && grave.severity < mild.severity
        && grave.span().is_some()
        && grave.span() == mild.span()
}
