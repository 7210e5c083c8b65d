use clport_front::{BuildOptions, NoIncludes};
use clport_ir::Module;
use clport_job::{Bundle, Job, Plan, Planning};
use clport_sim::{Options, Simulation};
use clport_source::{Code, Sources};

pub struct Program {
    pub modules: Vec<Module>,
    pub sources: Sources,
}

impl Program {
    pub fn new(code: &str, address_bits: u32) -> Program {
        let options = clport_front::Options { build: BuildOptions::default(), address_bits };
        let mut sources = Sources::default();
        sources.add("job.toml", "");
        let (module, diagnostics) =
            clport_front::compile("test.cl", code, &options, &mut NoIncludes, &mut sources);
        Program { modules: vec![module.unwrap_or_else(|| panic!("{diagnostics:#?}"))], sources }
    }

    /// `tables` are those of a job file.
    pub fn plan(&self, tables: &str) -> Plan {
        let job = Job::parse("job.toml", &format!("source = 'test.cl'\n{tables}")).unwrap();
        let (modules, files) = (&self.modules, &Bundle::default());
        let given = Planning { modules, files, is_partial: false, fill: true, untrusted: false };
        job.plan(&given).unwrap().plan
    }

    pub fn run(&self, plan: &Plan, options: &Options) -> Simulation {
        clport_sim::run(plan, &self.modules, &self.sources, options, &mut |_| true)
    }
}

/// One launch of `kernel(in, out)`, where `in` counts from 0 and `out` has no content.
pub fn in_and_out(kernel: &str, len: u32, global: &[u32], local: &[u32]) -> String {
    format!(
        "[buffers]
        in = {{ type = 'int', len = {len}, range = {{ start = 0, step = 1 }} }}
        out = {{ type = 'int', len = {len} }}
        [[launch]]
        kernel = '{kernel}'
        global = {global:?}
        local = {local:?}
        args = ['in', 'out']\n"
    )
}

/// Runs `body` as a kernel of `in` and `out`, with `g` and `l` for its ids. It starts on line 2.
pub fn run_body(body: &str, global: u32, local: u32, options: &Options) -> Simulation {
    let program = Program::new(&kernel_of(body), 64);
    program.run(&program.plan(&in_and_out("k", global, &[global], &[local])), options)
}

pub fn kernel_of(body: &str) -> String {
    let head = "kernel void k(global int *in, global int *out)";
    format!("{head} {{ int g = get_global_id(0), l = get_local_id(0);\n{body}\n}}")
}

pub fn codes(simulation: &Simulation) -> Vec<Code> {
    simulation.outcome.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

pub fn out(simulation: &Simulation) -> Vec<i32> {
    let bytes = &simulation.outcome.buffers.as_ref().expect("it ran to the end")[1];
    bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
}
