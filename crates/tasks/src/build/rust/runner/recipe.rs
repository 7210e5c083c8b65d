// What the compiler says of a kernel, and the check of a launch against that.

pub struct Kernel {
    name: &'static str,
    parameters: &'static [&'static str],
    required_group_size: Option<[u32; 3]>,
    /// The local size need not divide the global size.
    takes_remainders: bool,
    /// What its own `__local` arrays suggest for a local size that is chosen.
    most_items: u32,
    most_size: [u32; 3],
    /// The first whose assumptions hold is taken.
    recipes: &'static [Recipe],
}

/// A shader, how to launch it, and what it assumes of a launch.
struct Recipe {
    wgsl: &'static [&'static str],
    entry_point: &'static str,
    workgroup_size: [u32; 3],
    items_per_workgroup: [u32; 3],
    bindings: &'static [Binding],
    constants: &'static [(&'static str, Constant)],
    local_bytes: u64,
    unwritten: &'static [usize],
    local: Option<[u32; 3]>,
    any_group: bool,
    takes_remainders: bool,
    last_id: u64,
    least_items: u64,
    /// If it is not 0, the device must have sub-groups of at least this size, and a group one dimension.
    sub_group_size: u32,
    most_bytes: u64,
    /// The kernel looks at addresses, so only these may be null, and no buffer may be in two bindings.
    nullable: Option<&'static [usize]>,
}

struct Binding {
    binding: u32,
    is_written: bool,
    min_bytes: u64,
    content: Content,
}

enum Content {
    Buffer(usize),
    /// These parameters, each from the start that a field gives.
    Pool(&'static [usize]),
    Tables(&'static [u32]),
    /// The first words of the program's variables, and their bytes.
    Variables(&'static [u32], u64),
    /// Each with its offset.
    Values(&'static [(usize, Field)]),
    /// With the kinds of pixel that the kernel can take.
    Texture(usize, wgpu::TextureViewDimension, &'static [Texel]),
    /// It is too short for any record, so `printf` gives -1.
    Printf,
}

#[derive(Clone, Copy, PartialEq)]
enum Texel {
    Float,
    Sint,
    Uint,
}

enum Field {
    Argument { parameter: usize, bytes: usize },
    Widened { parameter: usize, lane_bytes: usize, signed: bool },
    Start { parameter: usize, unit: u64 },
    GlobalOffset,
    GlobalSize,
    FirstItem,
    ItemsLeft,
    FirstGroup,
    NumGroups,
    WorkDim,
    Zero,
}

enum Constant {
    GroupSize { dimension: usize },
    Length { parameter: usize, unit: u64, stride: u64 },
    Order { parameter: usize },
    Channel { parameter: usize },
    Fuses,
}

/// Dimensions past the last have size 1 and offset 0.
struct Sizes {
    dimensions: u32,
    global: [u32; 3],
    local: [u32; 3],
    offset: [u32; 3],
}

fn product(sizes: [u32; 3]) -> u64 {
    sizes.iter().fold(1, |all: u64, &size| all.saturating_mul(size.into()))
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error(message())) }
}

impl Kernel {
    fn check_arguments(&self, args: &[Given<'_>]) -> Result<(), Error> {
        self.parameters.iter().zip(args).try_for_each(|(name, given)| match given {
            Given::Buffer(Buffer(Some(Range { start, end, .. })), align) => {
                require(end > start && end % 4 == 0 && start % align == 0, || {
                    format!("the range for `{name}` must start at a multiple of {align} bytes, and hold whole words")
                })
            }
            Given::Local(bytes, _) => require(*bytes > 0, || format!("`{name}` may not be empty")),
            _ => Ok(()),
        })
    }

    fn sizes<const N: usize>(&self, launch: Launch<N>, args: &[Given<'_>]) -> Result<Sizes, Error> {
        let padded =
            |sizes: [u32; N], rest| [0, 1, 2].map(|d| sizes.get(d).copied().unwrap_or(rest));
        let (global, offset) = (padded(launch.global, 1), padded(launch.offset, 0));
        let fits = |d: usize| u64::from(global[d]) + u64::from(offset[d]) <= 1 << 32;
        require((1..=1 << 40).contains(&product(global)) && (0..3).all(fits), || {
            "a launch has 1 to 2^40 work-items, and its ids are under 2^32".into()
        })?;
        let stated = launch.local.map(|local| padded(local, 1)).or(self.required_group_size);
        let local = stated.unwrap_or_else(|| self.choose_local(global, args));
        let required = self.required_group_size.unwrap_or(local);
        require(local == required, || {
            format!("the kernel's `reqd_work_group_size` is {required:?}, not {local:?}")
        })?;
        let divides = |d: usize| {
            global[d].checked_rem(local[d]).is_some_and(|rest| rest == 0 || self.takes_remainders)
        };
        require((0..3).all(divides), || {
            format!("the global size {global:?} is not a multiple of the local size {local:?}")
        })?;
        Ok(Sizes { dimensions: N as u32, global, local, offset })
    }

    /// Few idle lanes matter most, then enough items, then whole rows. Tree reductions need a power of two.
    fn choose_local(&self, global: [u32; 3], args: &[Given<'_>]) -> [u32; 3] {
        const LANES: u32 = 32;
        let lengths = args.iter().filter_map(|given| match *given {
            Given::Local(bytes, element) => {
                Some(bytes / u64::from(element)).filter(|&length| length >= 4)
            }
            _ => None,
        });
        let most_items = lengths.fold(self.most_items.into(), u64::min) as u32;
        let divisors = |d: usize, room: u32| {
            let most = if d > 0 || global[1] > 1 { room.min(self.most_size[d]) } else { room };
            (1..=most).filter(move |size| global[d] % size == 0)
        };
        let sizes = divisors(0, most_items).flat_map(|x| {
            divisors(1, most_items / x)
                .flat_map(move |y| divisors(2, most_items / x / y).map(move |z| [x, y, z]))
        });
        let merit = |&[x, y, z]: &[u32; 3]| {
            let items = x * y * z;
            let busy = 100 * items / items.next_multiple_of(LANES);
            let speed = busy * (2 * LANES + items.min(2 * LANES)) * (3 * LANES + x.min(LANES));
            (speed, items.is_power_of_two(), items, y.min(8), x)
        };
        sizes.max_by_key(merit).unwrap_or([1; 3])
    }
}

impl Binding {
    fn parameters(&self) -> &[usize] {
        match &self.content {
            Content::Buffer(parameter) | Content::Texture(parameter, ..) => {
                std::slice::from_ref(parameter)
            }
            Content::Pool(parameters) => parameters,
            _ => &[],
        }
    }
}

impl Recipe {
    fn suits(&self, sizes: &Sizes, args: &[Given<'_>], kernels: &Kernels) -> bool {
        let Sizes { global, local, offset, .. } = *sizes;
        let is_tuned = self.least_items > 0;
        let may_be_null = |at| self.nullable.is_none_or(|nullable| nullable.contains(&at));
        self.local.is_none_or(|wanted| wanted == local)
            && self.sub_group_size <= if local[1..] == [1, 1] { kernels.sub_group_size } else { 0 }
            && (0..3).all(|d| u64::from(offset[d]) + u64::from(global[d]) - 1 <= self.last_id)
            && !(is_tuned && (kernels.compiles_slowly || product(global) < self.least_items))
            && (self.takes_remainders || (0..3).all(|d| global[d] % self.items(sizes)[d] == 0))
            && (0..args.len())
                .all(|at| !matches!(args[at], Given::Buffer(Buffer(None), _)) || may_be_null(at))
            && (0..args.len()).all(|a| (0..a).all(|b| self.keeps_apart(args, a, b)))
    }

    /// WebGPU lets two bindings have one buffer only if both read it, or both write their own range.
    fn keeps_apart(&self, args: &[Given<'_>], a: usize, b: usize) -> bool {
        let (Some(x), Some(y)) = (args[a].range(), args[b].range()) else { return true };
        let [a, b] = [a, b].map(|at| self.bindings.iter().find(|it| it.parameters().contains(&at)));
        let is_pool = |binding: &Binding| matches!(binding.content, Content::Pool(_));
        match (a, b) {
            _ if x.buffer != y.buffer => true,
            (Some(a), Some(b)) if a.binding == b.binding => true,
            _ if self.nullable.is_some() => false,
            (Some(a), Some(b)) if a.is_written && b.is_written => {
                (x.end <= y.start || y.end <= x.start) && !is_pool(a) && !is_pool(b)
            }
            (Some(a), Some(b)) => a.is_written == b.is_written,
            _ => true,
        }
    }

    /// The work-items in one of the device's groups.
    fn items(&self, Sizes { global, local, .. }: &Sizes) -> [u32; 3] {
        const FREE_ITEMS: u32 = 256;
        if self.any_group {
            // Powers of two, so that few pipelines serve all sizes.
            let fitting = |d: usize, most: u32| global[d].min(most).next_power_of_two();
            let y = fitting(1, FREE_ITEMS / fitting(0, 32));
            let z = fitting(2, (FREE_ITEMS / fitting(0, 32) / y).min(64));
            return [fitting(0, FREE_ITEMS / y / z), y, z];
        }
        let is_local = self.constants.iter().any(|it| matches!(it.1, Constant::GroupSize { .. }));
        if is_local { *local } else { self.items_per_workgroup }
    }

    /// The value of each `override`, unless the device has too little of something.
    fn constants(
        &self,
        limits: &wgpu::Limits,
        fuses: bool,
        sizes: &Sizes,
        args: &[Given<'_>],
    ) -> Result<Vec<u32>, Error> {
        const MOST_GROUP_SIZE: u32 = 1024;
        let items = self.items(sizes);
        let gang = [0, 1, 2].map(|d| self.items_per_workgroup[d] / self.workgroup_size[d]);
        let invocations = [0, 1, 2].map(|d| items[d] / gang[d]);
        let most = [
            limits.max_compute_workgroup_size_x,
            limits.max_compute_workgroup_size_y,
            limits.max_compute_workgroup_size_z,
        ];
        let fits = |d: usize| {
            items[d] % gang[d] == 0
                && invocations[d] <= most[d]
                && items[d] <= MOST_GROUP_SIZE.max(self.items_per_workgroup[d])
        };
        require(
            product(invocations) <= limits.max_compute_invocations_per_workgroup.into()
                && (0..3).all(fits),
            || {
                let [x, y, z] = sizes.local;
                format!(
                    "a work-group of {x} by {y} by {z} is too large for this device: build it with `--local {x},{y},{z}`"
                )
            },
        )?;
        let (mut local_bytes, mut values) = (self.local_bytes, Vec::new());
        for (_, constant) in self.constants {
            values.push(match *constant {
                Constant::GroupSize { dimension } => items[dimension],
                Constant::Length { parameter, unit, stride } => {
                    let length = if let Given::Local(bytes, _) = args[parameter] {
                        bytes.div_ceil(unit)
                    } else {
                        1
                    };
                    local_bytes = local_bytes.saturating_add(
                        length.saturating_mul(stride).div_ceil(16).saturating_mul(16),
                    );
                    length as u32
                }
                Constant::Order { parameter } => Format::of(&args[parameter])?.order,
                Constant::Channel { parameter } => Format::of(&args[parameter])?.channel,
                Constant::Fuses => fuses.into(),
            });
        }
        let has = limits.max_compute_workgroup_storage_size;
        require(local_bytes <= has.into(), || {
            format!(
                "the kernel needs {local_bytes} bytes of local memory, and this device has {has}"
            )
        })?;
        Ok(values)
    }
}
