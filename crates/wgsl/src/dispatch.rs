use crate::{Content, Launch, Manifest, Target, Value};
use clport_runtime::Argument;

/// One `dispatchWorkgroups` call.
#[derive(Clone, Debug)]
pub struct Dispatch {
    pub groups: [u32; 3],
    /// The bytes for the [`Content::Values`] binding; empty if there is none.
    pub values: Vec<u8>,
}

impl Manifest {
    /// The dispatches that together are `launch`. Only the values among `arguments` are read.
    pub fn dispatches<B, V: AsRef<[u8]>>(
        &self,
        launch: &Launch,
        target: &Target,
        arguments: &[Argument<B, V>],
    ) -> Vec<Dispatch> {
        let total =
            [0, 1, 2].map(|d| launch.global[d].div_ceil(self.items_per_workgroup[d].max(1)));
        let starts = |d: usize| (0..total[d]).step_by(target.max_groups as usize);
        let mut dispatches = Vec::new();
        for z in starts(2) {
            for y in starts(1) {
                dispatches.extend(starts(0).map(|x| [x, y, z]).map(|first| Dispatch {
                    groups: [0, 1, 2].map(|d| (total[d] - first[d]).min(target.max_groups)),
                    values: self.values(launch, arguments, first),
                }));
            }
        }
        dispatches
    }

    fn values<B, V: AsRef<[u8]>>(
        &self,
        launch: &Launch,
        arguments: &[Argument<B, V>],
        first_group: [u32; 3],
    ) -> Vec<u8> {
        let mut block = Vec::new();
        for binding in &self.bindings {
            let Content::Values { fields } = &binding.content else { continue };
            block.resize(binding.min_bytes as usize, 0);
            for field in fields {
                let bytes = bytes_of(field.value, launch, arguments, first_group);
                block[field.offset as usize..][..bytes.len()].copy_from_slice(&bytes);
            }
        }
        block
    }
}

pub fn bytes_of<B, V: AsRef<[u8]>>(
    value: Value,
    launch: &Launch,
    arguments: &[Argument<B, V>],
    first_group: [u32; 3],
) -> Vec<u8> {
    let words = |words: [u32; 3]| words.map(u32::to_le_bytes).concat();
    let before = |d: usize| first_group[d] * launch.local[d];
    match value {
        Value::Argument { parameter, bytes } => {
            arguments[parameter].bytes().iter().take(bytes as usize).copied().collect()
        }
        Value::Widened { parameter, lanes, lane_bytes, signed } => arguments[parameter]
            .bytes()
            .chunks(lane_bytes as usize)
            .take(lanes as usize)
            .flat_map(|lane| widen(lane, signed))
            .collect(),
        Value::GlobalOffset => words(launch.offset),
        Value::FirstGroup => words(first_group),
        Value::NumGroups => words(launch.groups()),
        Value::FirstItem => words([0, 1, 2].map(|d| launch.offset[d] + before(d))),
        Value::ItemsLeft => words([0, 1, 2].map(|d| launch.global[d] - before(d))),
        Value::GlobalSize => words(launch.global),
        Value::Start { parameter, .. } => {
            vec![if arguments[parameter].buffer().is_some() { 0 } else { 0xff }; 4]
        }
        Value::WorkDim => launch.dimensions.to_le_bytes().into(),
        Value::Zero => vec![0; 4],
    }
}

fn widen(lane: &[u8], signed: bool) -> [u8; 4] {
    let negative = signed && lane.last().is_some_and(|top| top & 0x80 != 0);
    let mut word = [if negative { 0xff } else { 0 }; 4];
    word[..lane.len()].copy_from_slice(lane);
    word
}
