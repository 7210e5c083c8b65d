// options: -cl-single-precision-constant
float scaled(float x) { return x * 0.1 + 1.0 / 3.0; }
