//! Sources that can be made at any size.

/// In its text, `«…»` stands once for each number from 1 to the size, on a line of its own. There
/// `@` is the number, and a backtick the one before. `$` is the size.
pub struct Shape {
    pub name: &'static str,
    /// Large enough that starting the process is the lesser part of the time.
    pub size: usize,
    declarations: &'static str,
    /// Of a kernel with the buffer `p`, the local array `t`, its id `i` and a value `x`.
    statements: &'static str,
}

const fn shape(
    name: &'static str,
    size: usize,
    declarations: &'static str,
    statements: &'static str,
) -> Shape {
    Shape { name, size, declarations, statements }
}

impl Shape {
    pub fn source(&self, size: usize) -> String {
        let Shape { declarations, statements, .. } = self;
        let text = format!(
            "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n{declarations}\n\
             kernel void k(global int *p, local int *t) {{\n\
             int i = get_global_id(0), x = p[i];\n{statements}\np[i] = x;\n}}\n"
        );
        let mut source = String::new();
        for (index, part) in text.replace('$', &size.to_string()).split(['«', '»']).enumerate() {
            if index % 2 == 0 {
                source += part;
                continue;
            }
            for number in 1..=size {
                source +=
                    &part.replace('@', &number.to_string()).replace('`', &(number - 1).to_string());
                source.push('\n');
            }
        }
        source
    }
}

#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
    // In the length of one function.
    shape("statements", 2000, "", "«x = x * @ + p[i + @];»"),
    shape("locals", 1000, "", "«int a@ = p[@] + x;» «x ^= a@;»"),
    shape("one-expression", 2000, "", "x = x «+ p[@] * x»;"),
    shape("one-condition", 1000, "", "x = x «&& p[@]++ || x > @»;"),
    shape("one-list", 1000, "", "«int a@ = x;» x = (0 «, a@++») «+ a@++»;"),
    shape("blocks", 1000, "", "«{ int y = p[x]; { int z = y, y = z + @; x += y; } }»"),
    shape("float-sums", 1000,
        "",
        "float s = x, c = 0; «float y@ = p[@] - c, n@ = s + y@; c = (n@ - s) - y@; s = n@;» x = s;"),
    shape("ifs", 1000, "", "«if (x > @) x -= p[@]; else x += 2;»"),
    shape("else-ifs", 1000, "", "if (x < 0) x = 0; «else if (x == @) x = p[@];»"),
    shape("conditionals", 1000, "", "«x += x > @ && p[x] ? p[x + 1] : x++;»"),
    shape("loops", 500, "", "«int n@ = p[x + @]; for (int q = 0; q < n@; q++) x ^= q * @;»"),
    shape("counted-loops", 500, "", "«for (int q = 0; q < 4; q++) x += p[q + @];»"),
    shape("loop-exits", 1000,
        "",
        "while (x) { «if (x == @) break; if (x < p[@]) continue;» x--; }"),
    shape("cases", 1000, "", "switch (x) { «case @: x = p[@]; break;» }"),
    shape("falling-cases", 1000, "", "switch ((long)x) { «case @: x += p[@];» }"),
    shape("labels-of-a-case", 3000, "", "switch (x) { «case @:» x = 0; }"),
    shape("switches", 500, "", "«switch (x) { case 0: x++; case @: x--; break; default: x = 1; }»"),
    shape("cases-in-a-loop", 1000, "", "switch (x) { do { «case @: x += p[@];» } while (x); }"),
    shape("gotos-to-one", 1000, "", "«int a@ = p[@]; if (a@) goto end; x += a@;» end:"),
    shape("gotos-overlapping", 500, "", "«l@: x--;» «if (x == @) goto l@;»"),
    shape("gotos-forward", 1000, "", "«if (x == @) goto l@;» «x++; l@: x ^= @;»"),
    shape("gotos-back", 500, "", "«l@: x--; if (x > @) goto l@;»"),
    shape("gotos-across", 500, "", "l0:; «l@: x--; if (x == p[@]) goto l`;»"),
    shape("barriers", 1000, "", "«t[i] = x; BARRIER; x += t[@ % 8];»"),
    shape("barriers-in-ifs", 500, "", "«if (x > @) { int a@ = t[i]; BARRIER; x += a@; }»"),
    shape("barriers-in-loops", 300,
        "",
        "«for (int q = 0; q < 9; q++) { if (x == @) break; BARRIER; x += t[q]; }»"),
    shape("barriers-in-cases", 500,
        "",
        "switch (x) { «case @: t[i] = @; BARRIER; x = t[0]; break;» }"),
    shape("returns-then-barrier", 1000,
        "",
        "«int a@ = x++; if (a@ == @) return;» t[i] = x + a1; BARRIER; x = t[0];"),
    shape("breaks-then-barrier", 1000, "", "while (p[0]) { «if (x == @) break; x++;» BARRIER; }"),
    shape("shift-register", 1000,
        "",
        "int a0 = 0 «, a@ = 0»; while (a0 < 9) { «a` = a@;» a$ = x; BARRIER; }"),
    shape("chained-conditions", 1000,
        "",
        "int a0 = 0 «, a@ = 0»; while (a0 < 9) { «if (a@) a`++;» a$ = x; BARRIER; }"),
    shape("local-arrays", 500, "", "«local int l@[1];» «l@[0] = x; BARRIER; x += l@[0];»"),
    shape("private-arrays", 500, "", "«int a@[4] = {x, @}; x += a@[x & 3];»"),
    shape("pointer-copies", 1000, "", "global int *a0 = p; «global int *a@ = a` + x; x += *a@;»"),
    shape("pointers-shifted", 1000,
        "",
        "global int *a0 «, *a@»; while (x--) { «a` = a@;» a$ = p + x; } x = *a0;"),
    shape("pointers-chosen", 500, "", "«int a@ = x, b@ = @; x += *(x > @ ? &a@ : &b@);»"),
    shape("pointer-to-any", 500,
        "«constant int c@[2] = {@, 1};»",
        "constant int *c = c1; «if (x == @) c = c@;» x = c[i];"),
    shape("byte-stores", 1000, "", "«((global uchar *)p)[i + @] = x + @;»"),
    shape("longs", 1000, "", "long y = x; «y = y * @ + (y >> 7);» x = y;"),
    shape("doubles", 1000, "", "double y = x; «y = y * @.5 + sqrt(y);» x = y;"),
    shape("vectors", 500, "", "float8 v = x; «v = v.s76543210 * @ + fmax(v, 1.0f);» x = v.s0;"),
    shape("atomics", 1000, "", "«x += atomic_cmpxchg(p + @, x, x + 1);»"),
    shape("printf", 300, "", r#"«printf("@: %d", x);»"#),
    shape("comments", 2000, "", "«/* before @ */ x++; // after @»"),
    // In functions.
    shape("functions", 1000, "«int f@(int x) { return x * @ + 1; }»", "«x += f@(x);»"),
    shape("pointer-parameters", 500,
        "«void f@(global int *p, int *x) { *x += p[*x] * @; }»",
        "«f@(p, &x);»"),
    shape("pointer-results", 500,
        "«global int *f@(global int *p) { return p + p[@]; }»",
        "global int *a0 = p; «global int *a@ = f@(a`);» x = *a$;"),
    shape("barrier-functions", 500,
        "«int f@(local int *t, int x) { if (x == @) return 0; BARRIER; return t[x]; }»",
        "«x += f@(t, x);»"),
    shape("long-functions", 500, "«long f@(long x) { return x * x / @; }»", "«x += f@(x);»"),
    shape("prototypes", 1000, "«int f@(int);» «int f@(int x) { return x + @; }»", "«x += f@(x);»"),
    shape("parameters", 1000, "int f(int a «, int a@») { return a «+ a@»; }", "x = f(x «, p[@]»);"),
    shape("kernel-parameters", 500,
        "kernel void j(global int *p «, global int *p@, int a@») { «*p += p@[a@];» }",
        ""),
    shape("instances", 500,
        "«constant int c@[2] = {@};» int f(constant int *c, int x) { return c[x]; }",
        "«x += f(c@, x);»"),
    shape("kernels-with-warnings", 300,
        "«kernel void k@(global int *p) { local int t[5000]; t[*p] = @; *p = t[0]; }»",
        ""),
    shape("overloads", 100,
        "«typedef struct { int a; } s@; __attribute__((overloadable)) int f(s@ s) { return @; }»",
        "«x += f((s@){x});»"),
    shape("kernels", 300,
        "«typedef struct { int a, b; } s@; kernel void k@(global s@ *p) { p[get_global_id(0)].a = @; }»",
        ""),
    // In the depth of calls.
    shape("chain", 1000,
        "int f0(int x) { return x; } «int f@(int x) { return f`(x + @) + 1; }»",
        "x = f$(x);"),
    shape("chain-calling-twice", 500,
        "int f0(global int *p, int *x) { return p[*x]; } «int f@(global int *p, int *x) { int y = *x + 1; return f`(p, x) + f`(p + 1, &y); }»",
        "x = f$(p, &x);"),
    shape("chain-defined-late", 1000,
        "int f0(int x); «int f@(int x);» «int f`(int x) { return f@(x) + get_local_id(0); }» int f$(int x) { return x; }",
        "x = f0(x);"),
    shape("chain-of-results", 500,
        "global int *f0(global int *p) { return p; } «global int *f@(global int *p) { return f`(p + *p) + 1; }»",
        "x = *f$(p);"),
    shape("chain-that-escapes", 500,
        "int f0(int *x) { int y = 0; return *(*x ? x : &y); } «int f@(int *x) { return f`(x) + 1; }»",
        "x = f$(&x);"),
    shape("chain-with-barriers", 500,
        "void f0(local int *t) {} «void f@(local int *t) { if (t[@]) f`(t); BARRIER; f`(t); }»",
        "f$(t);"),
    // In declarations.
    shape("initialiser", 10000, "constant int table[] = { «@,» };", "x = table[x];"),
    shape("private-initialiser", 2000, "", "int a[] = { «x + @,» }; x = a[x];"),
    shape("table-lookups", 1000,
        "constant int table[] = { 0, «@,» };",
        "«x += table[@] + table[x];»"),
    shape("constants", 1000, "«constant int c@ = @;» enum { «e@,» };", "«x += c@ * e@;»"),
    shape("macros", 2000, "«#define M@(x) ((x) * @ + 1)»", "«x = M@(x);»"),
    shape("structs", 500,
        "«typedef struct { int a; float b[2]; } s@;»",
        "«s@ v@ = ((global s@ *)p)[x]; x += v@.a;»"),
    shape("pointers-in-structs", 500,
        "«typedef struct { global int *p; } s@; int f@(s@ s) { return *s.p; }»",
        "«x += f@((s@){p + x});»"),
    shape("members", 1000,
        "typedef struct { «int m@;» } big;",
        "big b = { «.m@ = x,» }; «x += b.m@ + ((global big *)p)->m@;»"),
    shape("struct-copies", 1000,
        "typedef struct { «int m@;» } big;",
        "big a, b; «a = b; b.m@ = x;» x = a.m1;"),
    shape("unions", 500, "«union u@ { int a; float b; };»", "«union u@ v@ = {x}; x += v@.b;»"),
    shape("macro-chain", 2000, "#define M0 x\n«#define M@ M`»", "x += M$;"),
    shape("conditional-groups", 2000, "#if 0\n«#elif @ == $\n#define N @»#endif", "x = N;"),
    shape("typedefs", 2000, "typedef int t0; «typedef t` t@;»", "«x += (t@)x;»"),
];
