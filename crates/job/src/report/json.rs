//! The report as `--json` gives it. Scripts depend on these keys: add, but never rename.

use super::{Place, Report, Reported, ReportedFix, Run};
use crate::{Buffer, Launch};
use clport_ir::Scalar;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

impl Report {
    /// What to serialise for `--json`. Only `run` asks for the buffers' `values`.
    pub fn json(&self, values: bool) -> impl Serialize {
        Json { report: self, values }
    }
}

impl Reported {
    pub fn json(&self) -> Value {
        let first = self.labels.first();
        let place = |at: &Place| json!({"file": at.file, "line": at.line, "column": at.column, "message": at.message});
        let fix = |fix: &ReportedFix| {
            let mut value = place(&fix.place);
            value["start"] = fix.place.start.into();
            value["end"] = fix.place.end.into();
            value["replacement"] = fix.replacement.as_str().into();
            value
        };
        json!({
            "code": self.code,
            "severity": self.severity,
            "file": first.map(|place| &place.file),
            "line": first.map(|place| place.line),
            "column": first.map(|place| place.column),
            "message": self.message,
            "engine": self.engine,
            "labels": self.labels.iter().chain(&self.macros).map(place).collect::<Value>(),
            "hints": self.hints,
            "fixes": self.fixes.iter().map(fix).collect::<Value>(),
        })
    }
}

struct Json<'a> {
    report: &'a Report,
    values: bool,
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Json { report, values } = *self;
        let buffers = values.then_some(&report.buffers[..]);
        let runs: Vec<RunJson> = report.runs.iter().map(|run| RunJson { run, buffers }).collect();
        let launch = |Launch { kernel, global, local, dimensions, .. }: &Launch| {
            let used = ..*dimensions as usize;
            json!({"kernel": kernel, "global": global[used], "local": local[used]})
        };
        let skipped = report.skipped.iter().map(|(engine, missing)| {
            json!({"engine": engine, "reason": missing.reason, "fix": missing.fix})
        });
        let diagnostics: Value = report.diagnostics.iter().map(Reported::json).collect();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("job", &report.job)?;
        map.serialize_entry("ok", &report.ok())?;
        map.serialize_entry("title", &report.title)?;
        if let Some(job) = &report.inferred {
            map.serialize_entry("inferred", job)?;
        }
        map.serialize_entry("compared", &report.compared)?;
        map.serialize_entry("launches", &report.launches.iter().map(launch).collect::<Value>())?;
        map.serialize_entry("runs", &runs)?;
        map.serialize_entry(
            "portable",
            &report.portable.as_ref().map(|run| RunJson { run, buffers }),
        )?;
        map.serialize_entry("skipped", &skipped.collect::<Value>())?;
        map.serialize_entry("diagnostics", &diagnostics)?;
        map.end()
    }
}

struct RunJson<'a> {
    run: &'a Run,
    buffers: Option<&'a [Buffer]>,
}

impl Serialize for RunJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let outcome = &self.run.outcome;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("engine", &self.run.engine)?;
        map.serialize_entry("device", &outcome.device)?;
        map.serialize_entry("kernel_ms", &outcome.kernel_ms())?;
        map.serialize_entry("samples_ms", &outcome.samples_ms)?;
        map.serialize_entry("printf", &outcome.printed())?;
        if let (Some(buffers), Some(bytes)) = (self.buffers, &outcome.buffers) {
            map.serialize_entry("buffers", &Buffers(buffers, bytes))?;
        }
        map.end()
    }
}

struct Buffers<'a>(&'a [Buffer], &'a [Vec<u8>]);

impl Serialize for Buffers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pairs = self.0.iter().zip(self.1);
        serializer.collect_map(pairs.map(|(buffer, bytes)| (&buffer.name, Numbers(buffer, bytes))))
    }
}

/// A flat list, written as it is read: a buffer may have a billion.
struct Numbers<'a>(&'a Buffer, &'a [u8]);

impl Serialize for Numbers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let numbers = self.0.element.numbers(self.1);
        serializer.collect_seq(numbers.map(|(scalar, bits)| Number(scalar, bits)))
    }
}

struct Number(Scalar, u64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Number(scalar, bits) = *self;
        let value = scalar.float_value(bits);
        match scalar {
            _ if !value.is_finite() => serializer.serialize_str(&crate::number::show(scalar, bits)),
            Scalar::F64 | Scalar::F16 => serializer.serialize_f64(value),
            Scalar::F32 => serializer.serialize_f32(value as f32),
            _ if scalar.is_signed() => serializer.serialize_i64(scalar.integer_value(bits) as i64),
            _ => serializer.serialize_u64(bits),
        }
    }
}
