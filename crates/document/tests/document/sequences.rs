//! Random sequences of all that a user does, against a model that keeps every state whole.

use crate::*;
use clport_document::draft::{self, Record};
use clport_document::{Edit, Notice, Revision, Session};
use fastrand::Rng;
use std::collections::BTreeMap;

#[derive(Default)]
struct Tab {
    /// A result is the document that was run.
    session: Session<Document>,
    /// Answers of the workers that have yet to come.
    runs: Vec<(Revision, Document)>,
    guesses: Vec<(Revision, Document)>,
    record: String,
    pieces: BTreeMap<String, Vec<u8>>,
    stored: Option<Document>,
    /// The model's history, and its place in it.
    states: Vec<State>,
    at: usize,
    /// The document that the notice was about.
    noticed: Option<Document>,
}

#[derive(Clone, Default)]
struct State {
    document: Document,
    /// What the user last gave as `gain`, and as data.
    gain: Option<String>,
    data: Option<Vec<u8>>,
}

impl Tab {
    fn load(&mut self, state: State) {
        self.session.load(state.document.clone());
        (self.states, self.at) = (vec![state], 0);
    }

    fn transact(&mut self, edit: Edit, change: impl FnOnce(&mut State)) {
        let mut state = self.states[self.at].clone();
        change(&mut state);
        let joins = self.session.typing() == Some(&edit);
        let write = |document: &mut Document| {
            document.clone_from(&state.document);
            Ok(())
        };
        if self.session.transact(edit, write).unwrap() {
            self.at += usize::from(!joins);
            self.states.truncate(self.at);
            self.states.push(state);
        }
    }

    fn open(&mut self, name: &str, bytes: &[u8], note: impl FnOnce(&mut State)) {
        self.transact(Edit::Whole, |state| {
            state.document = opened(&state.document, &[(name, bytes)]).0;
            note(state);
        });
        self.session.set_notice(Some(Notice { is_error: false, text: name.into() }));
        self.noticed = Some(self.session.document().clone());
    }

    fn act(&mut self, rng: &mut Rng) {
        let (document, revision) = (self.session.document().clone(), self.session.revision());
        let part = source(&document);
        let kernels =
            [SCALE.into(), NEGATE.into(), format!("{SCALE}{NEGATE}"), SCALE.replace(';', "")];
        let kernel: String = rng.choice(kernels).unwrap();
        match rng.u8(..16) {
            0 => {
                let text = part.read(document.bundle()).unwrap() + &format!("// {}\n", rng.u32(..));
                self.transact(Edit::Text(part.clone()), |it| {
                    it.document.write(&part, text.clone()).unwrap()
                });
                assert_eq!(part.read(self.session.document().bundle()), Some(text));
            }
            1 => self.transact(Edit::Whole, |it| it.document.paste(&part, kernel).unwrap()),
            2 if !get(&document, "launch.0.args.gain").is_empty() => {
                let (path, gain) = (["launch", "0", "args", "gain"], rng.u8(..).to_string());
                self.transact(Edit::Field(path.map(String::from).into()), |state| {
                    state.document.set(&path, &gain).unwrap();
                    state.gain = Some(gain);
                });
            }
            3 => {
                let data = csv(rng.choice([3, 10, 2100]).unwrap());
                self.open(rng.choice(["a.csv", "b.csv"]).unwrap(), &data, |it| {
                    it.data = Some(data.clone())
                });
            }
            4 => self.open("a.csv", b"1,2\n3\n", |_| {}),
            5 if rng.u8(..3) == 0 => {
                self.open("new.cl", kernel.as_bytes(), |it| (it.gain, it.data) = (None, None))
            }
            6 => self.transact(Edit::Whole, |it| {
                it.document.choose_kernel(rng.choice(["scale", "negate"]).unwrap())
            }),
            7 | 8 => {
                assert_eq!(self.session.undo().is_some(), self.at > 0);
                self.at = self.at.saturating_sub(1);
            }
            9 => {
                assert_eq!(self.session.redo().is_some(), self.at + 1 < self.states.len());
                self.at = (self.at + 1).min(self.states.len() - 1);
            }
            10 if rng.bool() => {
                let (document, lost) =
                    Record::parse(&self.record).unwrap().open(self.pieces.clone());
                assert_eq!((&document, lost), (self.session.document(), vec![]));
                self.load(self.states[self.at].clone());
            }
            10 => self.session.pause(),
            11 => self.runs.push((revision, document)),
            12 if !self.runs.is_empty() => {
                let (of, result) = self.runs.swap_remove(rng.usize(..self.runs.len()));
                self.session.report(of, result);
                assert!(of != revision || self.session.result().is_some());
            }
            _ => {
                let guessed = clport_document::guess(&document, &known(&document));
                self.guesses.extend(guessed.map(|it| (revision, it)));
                // It may be slow to come.
                if let Some((of, guessed)) = self.guesses.pop_if(|_| rng.u8(..4) > 0)
                    && self.session.amend(of, guessed.clone())
                {
                    assert_eq!(of, revision);
                    self.states[self.at].document = guessed;
                }
            }
        }
    }

    fn save(&mut self) {
        let document = self.session.document();
        for (name, bytes) in draft::writes(self.stored.as_ref(), document) {
            match bytes {
                Some(bytes) => self.pieces.insert(name.into(), bytes.into()),
                None => self.pieces.remove(name),
            };
        }
        (self.record, self.stored) = (Record::new(document, 0).json(), Some(document.clone()));
    }

    fn check(&self) {
        let (document, state) = (self.session.document(), &self.states[self.at]);
        assert_eq!(*document, state.document);
        assert!(self.session.result().is_none_or(|result| result == document));
        assert!(self.session.notice().is_none() || self.noticed.as_ref() == Some(document));

        let (gain, job) = (get(document, "launch.0.args.gain"), document.job());
        assert!(gain.is_empty() || state.gain.as_ref().is_none_or(|set| *set == gain), "{job}");
        if let Some(data) = &state.data {
            let mut files =
                document.bundle().files.iter().filter(|(_, bytes)| *bytes == data).peekable();
            assert!(files.peek().is_some(), "{job}");
            let is_used =
                files.any(|(name, _)| job.contains(name) || document.unused_files().contains(name));
            assert!(is_used, "{job}");
        }
    }
}

#[test]
fn nothing_is_lost_and_nothing_is_shown_for_another_revision() {
    for seed in 0..40 {
        println!("seed {seed}");
        let (mut rng, mut tab) = (Rng::with_seed(seed), Tab::default());
        tab.load(State { document: pasted(&example("saxpy"), SCALE), ..State::default() });
        for _ in 0..80 {
            tab.save();
            tab.act(&mut rng);
            tab.check();
        }
    }
}
