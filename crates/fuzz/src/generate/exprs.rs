//! Expressions without side effects whose value C defines.

use super::Generator;
use super::types::{Int, Type, UINT};

impl Generator {
    /// Of exactly the type `ty`, and bracketed.
    pub fn expr(&mut self, ty: Int, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty, 0) };
        match self.random.u32(..17) {
            0..=3 => self.arithmetic(ty, depth),
            4 => self.division(ty, depth),
            5 | 6 => self.builtin(ty, depth),
            7 => self.comparison(ty, depth),
            8 => format!(
                "(({ty})({} ? {} : {}))",
                self.condition(depth),
                self.expr(ty, depth),
                self.expr(ty, depth)
            ),
            9 => self.reshaped(ty, depth),
            10 if ty.lanes == 1 => format!("(({ty}){})", self.through_float(depth)),
            11 => self.pure_call(ty, depth).unwrap_or_else(|| self.leaf(ty, depth)),
            12 => self.rare_builtin(ty, depth),
            13 if self.is_modern && ty.lanes == 1 => format!("(({ty}){})", self.dot_product(depth)),
            _ => self.leaf(ty, depth),
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let ty = self.scalar();
        match self.random.u32(..7) {
            4 if let Some(ty) = self.pointer_type(false) => {
                format!("({} == {})", self.pointer(&ty, depth), self.pointer(&ty, depth))
            }
            0 if depth > 0 => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
            1 | 2 => format!("({} & {})", self.expr(ty, depth), self.pick(&[1, 2, 3])),
            3 if ty.signed => {
                format!("{}({})", self.pick(&["any", "all"]), self.expr(ty.with_lanes(4), depth))
            }
            _ => {
                let other = self.scalar();
                format!(
                    "({} {} {})",
                    self.expr(ty, depth),
                    self.pick(&["<", "<=", ">", ">=", "!="]),
                    self.expr(other, depth)
                )
            }
        }
    }

    pub fn constant(&mut self, ty: Int) -> String {
        let top = 1u64 << (ty.bytes * 8 - 1);
        let (small, any) = (self.random.u64(..40), self.random.u64(..));
        let bits = self.pick(&[small, small, any, any, top, top - 1, u64::MAX]) & (top - 1 + top);
        format!("(({ty})({}){bits:#x}u)", ty.with_lanes(1))
    }

    pub fn leaf(&mut self, ty: Int, depth: u32) -> String {
        if self.scope.variables.is_empty() || self.one_in(5) {
            return self.constant(ty);
        }
        let (place, found) = self.place(false, depth);
        self.converted(&place, found, ty)
    }

    pub fn converted(&mut self, value: &str, from: Int, to: Int) -> String {
        let lanes: String =
            (0..to.lanes).map(|_| format!("{:x}", self.random.usize(..from.lanes))).collect();
        match (from.lanes, to.lanes) {
            _ if from == to => value.into(),
            (1, _) => format!("(({to})({}){value})", to.with_lanes(1)),
            (a, b) if a == b => format!("convert_{to}{}({value})", self.pick(&["", "_sat"])),
            _ => format!("convert_{to}(({value}).s{lanes})"),
        }
    }

    /// Signed overflow is undefined, so sums and products are made unsigned.
    fn arithmetic(&mut self, ty: Int, depth: u32) -> String {
        let (a, b) = (self.expr(ty, depth), self.expr(ty, depth));
        let op = self.pick(&["+", "-", "*", "<<", ">>", "&", "|", "^", "^ ~"]);
        let unsigned = Int {
            bytes: if ty.lanes == 1 { ty.bytes.max(4) } else { ty.bytes },
            ..ty.with_sign(false)
        };
        match op {
            "+" | "-" | "*" | "<<" if ty.lanes == 1 => {
                format!("(({ty})(({unsigned}){a} {op} ({unsigned}){b}))")
            }
            "+" | "-" | "*" | "<<" => {
                format!("as_{ty}(as_{unsigned}({a}) {op} as_{unsigned}({b}))")
            }
            _ => format!("(({ty})({a} {op} {b}))"),
        }
    }

    fn division(&mut self, ty: Int, depth: u32) -> String {
        // Neither 0 nor -1.
        let divisor = format!("(({} | ({ty})(2)) & ~({ty})(1))", self.expr(ty, depth));
        format!("(({ty})({} {} {divisor}))", self.expr(ty, depth), self.pick(&["/", "%"]))
    }

    fn builtin(&mut self, ty: Int, depth: u32) -> String {
        let binary = ["min", "max", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate"];
        let (name, count) = match self.random.u32(..6) {
            0 => (self.pick(&["clz", "popcount"]), 1),
            1 => (self.pick(&["bitselect", "select"]), 3),
            _ => (self.pick(&binary), 2),
        };
        format!(
            "{name}({})",
            (0..count).map(|_| self.expr(ty, depth)).collect::<Vec<_>>().join(", ")
        )
    }

    /// Those whose operands need care, or have another type than the result.
    fn rare_builtin(&mut self, ty: Int, depth: u32) -> String {
        let (unsigned, a) = (ty.with_sign(false), self.expr(ty, depth));
        let (b, c) = (self.leaf(ty, 0), self.leaf(ty, 0));
        match self.random.u32(..8) {
            0 => format!("as_{ty}(abs_diff({a}, {b}))"),
            1 => format!("as_{ty}(abs(({ty})({a} | ({ty})(1))))"),
            2 => format!("clamp({a}, min({b}, {c}), max({b}, {c}))"),
            3 if ty.bytes > 1 => {
                let half = Int { bytes: ty.bytes / 2, ..ty };
                format!(
                    "upsample({}, {})",
                    self.expr(half, depth),
                    self.leaf(half.with_sign(false), 0)
                )
            }
            4 if ty.bytes == 4 => format!("mad24({a} >> 20, {b} >> 20, {c} >> 8)"),
            5 if ty.lanes > 1 && ty.lanes != 3 => format!("shuffle2({a}, {b}, as_{unsigned}({c}))"),
            6 if ty.lanes > 1 => format!("({a} ? {b} : {c})"),
            7 => {
                let (floats, rounding) =
                    (ty.spelt_with("float"), self.pick(&["", "_rte", "_rtp", "_rtn"]));
                let exact = self.expr(Int { bytes: 2, signed: true, ..ty }, depth);
                format!("convert_{ty}_sat{rounding}(convert_{floats}({exact}) * 0.25f)")
            }
            _ => format!("mad_sat({a}, {b}, {c})"),
        }
    }

    fn dot_product(&mut self, depth: u32) -> String {
        let (signs, [a, b]) =
            (self.pick(&["uu", "ss", "us", "su"]), [(); 2].map(|_| self.expr(UINT, depth)));
        let result = UINT.with_sign(signs != "uu");
        let (name, sum) = match self.one_in(2) {
            true => ("dot", String::new()),
            false => ("dot_acc_sat", format!(", {}", self.leaf(result, 0))),
        };
        if self.one_in(2) {
            return format!("{name}_4x8packed_{signs}_{result}({a}, {b}{sum})");
        }
        let [x, y] = [&signs[..1], &signs[1..]].map(|sign| sign.replace('s', "") + "char4");
        format!("{name}(as_{x}({a}), as_{y}({b}){sum})")
    }

    fn comparison(&mut self, ty: Int, depth: u32) -> String {
        let operand = self.scalar().with_lanes(ty.lanes);
        let (a, b) = (self.expr(operand, depth), self.expr(operand, depth));
        format!("convert_{ty}({a} {} {b})", self.pick(&["<", "<=", ">", "==", "!=", "&&", "||"]))
    }

    /// The same bytes as another type, or a vector from its halves.
    fn reshaped(&mut self, ty: Int, depth: u32) -> String {
        let lane = self.scalar();
        let lanes = ty.size() / lane.bytes;
        match ty.lanes {
            3 => format!(
                "(({ty})({}, {}))",
                self.expr(ty.with_lanes(2), depth),
                self.expr(ty.with_lanes(1), depth)
            ),
            _ if (1..=16).contains(&lanes) && self.one_in(2) => {
                format!("as_{ty}({})", self.expr(lane.with_lanes(lanes), depth))
            }
            1 => self.leaf(ty, depth),
            _ => {
                let half = ty.with_lanes(ty.lanes / 2);
                format!("(({ty})({}, {}))", self.expr(half, depth), self.expr(half, depth))
            }
        }
    }

    /// Floats are kept exact, since a device may fuse; one operation on doubles has one right answer.
    fn through_float(&mut self, depth: u32) -> String {
        let [a, b] = [(); 2].map(|_| self.expr(UINT, depth));
        match self.uses_long && self.one_in(4) {
            true => format!(
                "as_ulong((double)(int){a} {} (double)({b} | 1))",
                self.pick(&["+", "*", "/"])
            ),
            false => format!("(int)((float)(char){a} * (float)(uchar){b} * 0.25f - 3.0f)"),
        }
    }

    fn pure_call(&mut self, ty: Int, depth: u32) -> Option<String> {
        let helper = self.callable(|helper| helper.pointers.is_empty() && !helper.has_barrier)?;
        let Type::Int(result) = helper.result else { return None };
        let call = self.call(&helper, depth);
        Some(self.converted(&call, result, ty))
    }

    /// A value of any type that can be assigned.
    pub fn value(&mut self, ty: &Type, depth: u32) -> String {
        if let Type::Int(int) = ty {
            return self.expr(*int, depth);
        }
        let found = (0..6).map(|_| self.object(false, depth)).find(|(_, found)| found == ty);
        found.map_or_else(
            || format!("({}){}", ty.declare(""), self.initializer(ty)),
            |(text, _)| text,
        )
    }
}
