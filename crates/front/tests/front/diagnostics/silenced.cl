// options: -w
#warning hidden
long long wide; //~ warning type: 128 on some drivers //~ address-space: must be `__constant`
int nothing(void) __attribute__((unheard_of)); //~ warning unsupported: unknown

void print(float x, int *p) {
    int address = p;
    printf("%d", x); //~ warning type: a driver prints nonsense
    address /= 0; //~ warning type: may give any value
}
