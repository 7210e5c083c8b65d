typedef struct { float mass; float3 position; } Body;
struct cell { int count; };
int promised(int x);

__kernel void names(__global Body *bodies, int count) {
    int i = cuont; //~ undeclared: did you mean `count`?
    i = cuont + 1;
    i = first + second; //~ undeclared: `first` //~ undeclared: `second`
    i = get_globl_id(0); //~ undeclared: did you mean `get_global_id`?
    i = later(i); //~ undeclared: above its first call
    i = threadIdx.x; //~ undeclared: `get_local_id(0)`
    flaot f = 1; //~ undeclared: did you mean `float`?
    f = f + 1;
    cl_uint u; //~ undeclared: did you mean `uint`?
    cell c; //~ undeclared: did you mean `struct cell`?
    bodies[0].mas = 1; //~ type: did you mean `mass`?
    bodies.mass = 1; //~ type: write `->mass`
    bodies[0]->mass = 1; //~ type: write `.mass`
    int count; //~ type: defined twice
    int min = 0;
    i = min(i, 1); //~ type: hides the built-in
    i = promised; //~ type: no function pointers
    goto finnish; //~ undeclared: did you mean `finish`?
finish:
finish:; //~ type: defined twice
}

int later(int x) { return x; }
float later(int x) { return x; } //~ type: declared again with other types
int twice(void) { return 1; }
int twice(void) { return 2; } //~ type: defined twice
struct cell { int other; }; //~ type: defined twice
enum missing e(void); //~ undeclared: `enum missing`
int broken(wat x) { return x + absent; } //~ undeclared: `wat` //~ undeclared: `absent`
