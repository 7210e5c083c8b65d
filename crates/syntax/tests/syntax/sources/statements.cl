kernel void faults(global int *out)
{
    int a = 1 //~ syntax: expected `;` after this
    int b = (a + ; //~ syntax: expected an expression
    out[(0] = 2; //~ syntax: expected `)`
    if (a > ) { //~ syntax: expected an expression
        b = 1f; //~ syntax: write `1.0f`
    } else {
        b = 09; //~ syntax: octal
    }
    for (int i = 0, i < 4, i++) { //~ syntax: expected `;`
        b = float2(1, 2).x; //~ syntax: `(float2)(…)`
    }
    if (a > b { //~ syntax: expected `)`
        a = b @ 2; //~ syntax: stray character `@`
    }
    printf("unclosed); //~ syntax: never closed
    int list[2] = { 1 2 }; //~ syntax: expected `,` or `}`
    if (a); b = 1; else b = 2; //~ syntax: a `;` after the `if`
    a = max(a, b //~ syntax: expected `)`
    return;
}
