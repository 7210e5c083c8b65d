// Written by tools/coefficients.py. Do not edit.

// exp(x) = 1 + x + x^2 p(x)
float exp_polynomial_f32(float x) {
    float p = 0.00139503f;
    p = mad(p, x, 0.00836881f);
    p = mad(p, x, 0.04166623f);
    p = mad(p, x, 0.16666526f);
    p = mad(p, x, 0.5f);
    return p;
}

// atanh(x) = x + x^3 p(x^2)
float atanh_polynomial_f32(float x) {
    float p = 0.14935677f;
    p = mad(p, x, 0.1998878f);
    p = mad(p, x, 0.33333388f);
    return p;
}

// atanh(x) = x + x^3 p(x^2)
float atanh_fine_polynomial_f32(float x) {
    float p = 0.14413106f;
    p = mad(p, x, 0.1999956f);
    p = mad(p, x, 0.33333334f);
    return p;
}

// sin(x) = x + x^3 p(x^2)
float sin_polynomial_f32(float x) {
    float p = -0.00019514456f;
    p = mad(p, x, 0.008332155f);
    p = mad(p, x, -0.16666655f);
    return p;
}

// cos(x) = 1 - x^2 / 2 + x^4 p(x^2)
float cos_polynomial_f32(float x) {
    float p = 2.4432211e-05f;
    p = mad(p, x, -0.0013887308f);
    p = mad(p, x, 0.041666646f);
    return p;
}

// tan(x) = x + x^3 p(x^2)
float tan_polynomial_f32(float x) {
    float p = 0.004389993f;
    p = mad(p, x, 6.244286e-05f);
    p = mad(p, x, 0.010856599f);
    p = mad(p, x, 0.021274403f);
    p = mad(p, x, 0.054061376f);
    p = mad(p, x, 0.13332652f);
    p = mad(p, x, 0.3333335f);
    return p;
}

// asin(x) = x + x^3 p(x^2)
float asin_polynomial_f32(float x) {
    float p = 0.04751118f;
    p = mad(p, x, 0.00671504f);
    p = mad(p, x, 0.03402131f);
    p = mad(p, x, 0.044230305f);
    p = mad(p, x, 0.07502113f);
    p = mad(p, x, 0.16666631f);
    return p;
}

// atan(x) = x + x^3 p(x^2)
float atan_polynomial_f32(float x) {
    float p = 0.002920737f;
    p = mad(p, x, -0.016368119f);
    p = mad(p, x, 0.043212194f);
    p = mad(p, x, -0.07552245f);
    p = mad(p, x, 0.1066602f);
    p = mad(p, x, -0.1421106f);
    p = mad(p, x, 0.19993773f);
    p = mad(p, x, -0.33333153f);
    return p;
}

// sinh(x) = x + x^3 p(x^2)
float sinh_polynomial_f32(float x) {
    float p = 2.8169509e-06f;
    p = mad(p, x, 0.0001983616f);
    p = mad(p, x, 0.00833335f);
    p = mad(p, x, 0.16666667f);
    return p;
}

// tanh(x) = x + x^3 p(x^2)
float tanh_polynomial_f32(float x) {
    float p = -0.0057049934f;
    p = mad(p, x, 0.020639092f);
    p = mad(p, x, -0.053739715f);
    p = mad(p, x, 0.13331442f);
    p = mad(p, x, -0.3333328f);
    return p;
}

// erf(x) = x p(x^2)
float erf_polynomial_f32(float x) {
    float p = -0.00067611085f;
    p = mad(p, x, 0.0051159835f);
    p = mad(p, x, -0.026835436f);
    p = mad(p, x, 0.11283393f);
    p = mad(p, x, -0.3761262f);
    p = mad(p, x, 1.1283791f);
    return p;
}

// erfc(x) = exp(-x^2) p((x - c) / (x + c)) / (x + c), with c = ERFC_CENTRE
float erfc_polynomial_f32(float x) {
    float p = 0.0028337524f;
    p = mad(p, x, -0.0015393281f);
    p = mad(p, x, -0.026770357f);
    p = mad(p, x, 0.11959182f);
    p = mad(p, x, -0.31047413f);
    p = mad(p, x, 0.5902243f);
    p = mad(p, x, -0.8833942f);
    p = mad(p, x, 1.0740069f);
    return p;
}

// 1 / gamma(1 + x) = 1 + x p(x)
float gamma_polynomial_f32(float x) {
    float p = -0.0010855466f;
    p = mad(p, x, 0.0071080425f);
    p = mad(p, x, -0.009638847f);
    p = mad(p, x, -0.04218027f);
    p = mad(p, x, 0.16653997f);
    p = mad(p, x, -0.04200351f);
    p = mad(p, x, -0.6558781f);
    p = mad(p, x, 0.5772157f);
    return p;
}

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x
float stirling_polynomial_f32(float x) {
    float p = -0.002762472f;
    p = mad(p, x, 0.083333276f);
    return p;
}

// 2 / pi in binary; the point follows the first word.
__constant uint two_over_pi_words_f32[8] = {
    0x00000000u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u,
    0xfe5163abu
};
uint two_over_pi_word_f32(int index) {
    return two_over_pi_words_f32[index];
}
