// What stands behind each storage binding: the program's buffer where WebGPU can bind it, and else a copy.

/// Every device can bind a buffer from a multiple of this.
const ALIGN: u64 = 256;

/// A range of the program's, and the place of its copy.
#[derive(Debug)]
struct Staged {
    own: Range,
    copy: wgpu::Buffer,
    place: u64,
    is_written: bool,
}

struct Memory<'a> {
    device: &'a wgpu::Device,
    kernel: &'a Kernel,
    recipe: &'a Recipe,
    args: &'a [Given<'a>],
    /// By parameter: the byte of its binding at which it starts.
    starts: Vec<u64>,
    staged: Vec<Staged>,
}

impl Memory<'_> {
    /// It starts with `content`, and then zeros.
    fn allocate(&self, bytes: u64, content: &[u8]) -> Range {
        use wgpu::BufferUsages as Usages;
        let usage = Usages::STORAGE | Usages::UNIFORM | Usages::COPY_SRC | Usages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: bytes, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        if !content.is_empty() {
            self.device.queue().write_buffer(&buffer, 0, content);
        }
        Range { buffer, start: 0, end: bytes }
    }

    fn place(&mut self, binding: &Binding) -> Result<Range, Error> {
        let (limits, spans) = (self.device.limits(), self.spans(binding));
        let (mut bytes, mut places) = (0_u64, Vec::new());
        for (span, parameters) in &spans {
            let place = bytes.next_multiple_of(ALIGN);
            for &at in parameters {
                self.starts[at] =
                    self.args[at].range().map_or(0, |range| place + range.start - span.start);
            }
            bytes = place + span.end - span.start;
            places.push(place);
        }
        let most = self
            .recipe
            .most_bytes
            .min(limits.max_storage_buffer_binding_size)
            .min(limits.max_buffer_size);
        require(bytes <= most, || {
            let names: Vec<_> =
                binding.parameters().iter().map(|&at| self.kernel.parameters[at]).collect();
            let advice =
                if spans.len() > 1 { "build it with `--same`" } else { "split the buffer" };
            format!(
                "the binding for `{}` needs {bytes} bytes, and the limit is {most}: ask for a higher one, or {advice}",
                names.join("`, `")
            )
        })?;
        let needs = |(span, parameters): &(Range, Vec<usize>), usage| {
            let name = self.kernel.parameters[parameters[0]];
            require(span.buffer.usage().contains(usage), || {
                format!("the buffer for `{name}` needs the usage {usage:?} in this launch")
            })
        };
        // WGSL would not see a last element that is only partly there.
        if let [only] = &spans[..] {
            if only.0.start % u64::from(limits.min_storage_buffer_offset_alignment) == 0
                && bytes % binding.min_bytes == 0
            {
                return needs(only, wgpu::BufferUsages::STORAGE).map(|()| only.0.clone());
            }
        }
        let copy = self.allocate(bytes.max(1).next_multiple_of(binding.min_bytes), &[]);
        for (span, place) in spans.iter().zip(places) {
            let is_written =
                binding.is_written && span.1.iter().any(|at| !self.recipe.unwritten.contains(at));
            needs(span, wgpu::BufferUsages::COPY_SRC)?;
            if is_written {
                needs(span, wgpu::BufferUsages::COPY_DST)?;
            }
            self.staged.push(Staged {
                own: span.0.clone(),
                copy: copy.buffer.clone(),
                place,
                is_written,
            });
        }
        Ok(copy)
    }

    /// Each buffer, as far as its parameters reach. Its ranges stay together, so that they overlap as they did.
    fn spans(&self, binding: &Binding) -> Vec<(Range, Vec<usize>)> {
        let step = if let Content::Pool(_) = binding.content { ALIGN } else { 1 };
        let mut spans = Vec::<(Range, Vec<usize>)>::new();
        for &at in binding.parameters() {
            let Some(range) = self.args[at].range() else { continue };
            let start = range.start - range.start % step;
            match spans.iter_mut().find(|(span, _)| span.buffer == range.buffer) {
                Some((span, parameters)) => {
                    (span.start, span.end) = (span.start.min(start), span.end.max(range.end));
                    parameters.push(at);
                }
                None => spans.push((Range { start, ..range.clone() }, vec![at])),
            }
        }
        spans
    }

    /// The bytes of a field of a uniform block, for the dispatch that starts at the group `first`.
    fn field(&self, field: &Field, sizes: &Sizes, first: [u32; 3]) -> Vec<u8> {
        let Sizes { dimensions, global, local, offset } = *sizes;
        let before = |d: usize| first[d] * self.recipe.items(sizes)[d];
        let value =
            |at: usize| if let Given::Value(bytes) = &self.args[at] { &bytes[..] } else { &[] };
        match *field {
            Field::Argument { parameter, bytes } => {
                value(parameter).iter().take(bytes).copied().collect()
            }
            Field::Widened { parameter, lane_bytes, signed } => {
                let widened = value(parameter).chunks(lane_bytes).flat_map(|lane| {
                    let fill = if signed && lane[lane_bytes - 1] >= 0x80 { 0xff } else { 0 };
                    [0, 1, 2, 3].map(|at| lane.get(at).copied().unwrap_or(fill))
                });
                widened.collect()
            }
            Field::Start { parameter, unit } => u32::pack(&[self.args[parameter]
                .range()
                .map_or(u32::MAX, |_| (self.starts[parameter] / unit) as u32)]),
            Field::GlobalOffset => u32::pack(&offset),
            Field::GlobalSize => u32::pack(&global),
            Field::FirstItem => u32::pack(&[0, 1, 2].map(|d| offset[d] + before(d))),
            Field::ItemsLeft => u32::pack(&[0, 1, 2].map(|d| global[d] - before(d))),
            Field::FirstGroup => u32::pack(&first),
            Field::NumGroups => u32::pack(&[0, 1, 2].map(|d| global[d].div_ceil(local[d]))),
            Field::WorkDim => u32::pack(&[dimensions]),
            Field::Zero => u32::pack(&[0]),
        }
    }
}
