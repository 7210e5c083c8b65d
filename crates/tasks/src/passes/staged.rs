//! A whole job, with each launch's kernel as one pass left it.

use clport_ir::{Module, Scalar};
use clport_job::{Argument, Buffer, Element, Launch, Plan, Program};
use clport_source::{Diagnostic, Span};
use clport_wgsl::{Input, Options, Stage, shape_of, stages};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// A device's buffers are whole vectors of four words, and a shader may touch all of the last.
const GRANULE: usize = 16;

pub struct Staged {
    /// For each shader, its stage after each pass.
    pub shaders: Vec<Vec<Stage>>,
    /// For each launch, the index of its shader.
    chosen: Vec<usize>,
}

impl Staged {
    pub fn new(plan: &Plan, modules: &[Module], options: &Options) -> Result<Staged, Diagnostic> {
        let (mut known, mut staged) =
            (HashMap::new(), Staged { shaders: Vec::new(), chosen: Vec::new() });
        for launch in &plan.launches {
            let (module, shape) = (&modules[launch.program], shape_of(plan, launch));
            let Some(kernel) = module.kernel(&launch.kernel) else { continue };
            let index = match known.entry((launch.program, &launch.kernel, shape)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let made = stages(module, kernel, options, &new.key().2);
                    staged.shaders.push(made.map_err(|error| launch.place(error))?);
                    *new.insert(staged.shaders.len() - 1)
                }
            };
            staged.chosen.push(index);
        }
        Ok(staged)
    }

    /// The name of each pass that changed some kernel, with its position.
    pub fn changes(&self) -> Vec<(usize, &'static str)> {
        let passes = self.shaders.first().into_iter().flatten().map(|stage| stage.pass).enumerate();
        passes
            .filter(|(at, _)| self.shaders.iter().any(|stages| stages[*at].module.is_some()))
            .collect()
    }

    /// The plan and its modules after the pass at this position. The plan's own buffers come first.
    pub fn after(&self, pass: usize, source: &Plan) -> (Plan, Vec<Module>) {
        let latest =
            |stages: &'_ Vec<Stage>| stages[..=pass].iter().rposition(|it| it.module.is_some());
        let stages: Vec<_> =
            self.shaders.iter().map(|all| &all[latest(all).unwrap_or(0)]).collect();
        let mut plan = Plan { programs: vec![Program::default(); stages.len()], ..source.clone() };
        for buffer in &mut plan.buffers {
            buffer.bytes.resize(buffer.bytes.len().next_multiple_of(GRANULE), 0);
            (buffer.element, buffer.len) = (Element::scalar(Scalar::U8), buffer.bytes.len());
        }
        let mut variables = HashMap::new();
        for (launch, &shader) in plan.launches.iter_mut().zip(&self.chosen) {
            let Stage { global, local, offset, .. } = *stages[shader];
            let given = |input: &Input| {
                let mut make = || argument(input, source, launch, &mut plan.buffers);
                match input {
                    Input::Variables { .. } => {
                        variables.entry(launch.program).or_insert_with(make).clone()
                    }
                    _ => make(),
                }
            };
            let arguments = stages[shader].inputs.iter().map(given).collect();
            *launch =
                Launch { program: shader, global, local, offset, arguments, ..launch.clone() };
        }
        (plan, stages.into_iter().filter_map(|stage| stage.module.clone()).collect())
    }
}

fn argument(input: &Input, plan: &Plan, launch: &Launch, buffers: &mut Vec<Buffer>) -> Argument {
    match input {
        Input::Parameter(at) => launch.arguments[*at].clone(),
        Input::Value(value) => {
            Argument::Value(Input::value(*value, &shape_of(plan, launch), &launch.arguments))
        }
        Input::Buffer { words, bytes: size } | Input::Variables { words, bytes: size } => {
            let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            bytes.resize(bytes.len().max(*size as usize).next_multiple_of(GRANULE), 0);
            buffers.push(Buffer {
                name: "a buffer of the shader's own".into(),
                element: Element::scalar(Scalar::U8),
                len: bytes.len(),
                bytes,
                has_content: true,
                unset: Vec::new(),
                shape: Vec::new(),
                image: None,
                span: Span::NONE,
            });
            Argument::Buffer(buffers.len() - 1)
        }
    }
}
