// Written by tools/coefficients.py. Do not edit.

// exp(x) = 1 + x + x^2 p(x)
__constant double exp_coefficients[9] = {
    2.763094092748177e-07, 2.7557215327721153e-06, 2.4801493000665836e-05, 0.0001984126991627528,
    0.0013888888941690756, 0.00833333333330905, 0.04166666666654617, 0.16666666666666693,
    0.5000000000000008
};
double exp_polynomial_f64(double x) {
    double p = 2.5118648932355418e-08;
    for (int i = 0; i < 9; i++) p = mad(p, x, exp_coefficients[i]);
    return p;
}
__constant ulong exp_terms[10] = {
    0x0000001af88fc7e3ul, 0x00000128af5a2299ul, 0x00000b8eeef79084ul, 0x00006806667c301ful,
    0x000340340374fbcbul, 0x0016c16c1834fb7aul, 0x008888888886d318ul, 0x02aaaaaaaaa22ffbul,
    0x0aaaaaaaaaaaaf7cul, 0x2000000000000dcful
};
ulong fixed_exp_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(exp_terms[0]);
    for (int i = 1; i < 10; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(exp_terms[i]));
    return fixed_to_f64(p);
}

// atanh(x) = x + x^3 p(x^2)
__constant double atanh_coefficients[6] = {
    0.07657026347808754, 0.09091782048844806, 0.11111099290240503, 0.14285714371143532,
    0.19999999999707635, 0.3333333333333367
};
double atanh_polynomial_f64(double x) {
    double p = 0.07397981899208243;
    for (int i = 0; i < 6; i++) p = mad(p, x, atanh_coefficients[i]);
    return p;
}
__constant ulong atanh_terms[7] = {
    0x04bc15d9c8a3bcdbul, 0x04e686f65f01dee6ul, 0x05d198fa67c66137ul, 0x071c71482f7b948ful,
    0x0924924a0f65c5c8ul, 0x0ccccccccbff10e1ul, 0x1555555555559241ul
};
ulong fixed_atanh_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(atanh_terms[0]);
    for (int i = 1; i < 7; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(atanh_terms[i]));
    return fixed_to_f64(p);
}

// atanh(x) = x + x^3 p(x^2)
__constant double atanh_fine_coefficients[5] = {
    0.09089798519696408, 0.11111115495577988, 0.14285714276969658, 0.20000000000008014,
    0.3333333333333333
};
double atanh_fine_polynomial_f64(double x) {
    double p = 0.07830427303417281;
    for (int i = 0; i < 5; i++) p = mad(p, x, atanh_fine_coefficients[i]);
    return p;
}
__constant ulong atanh_fine_terms[6] = {
    0x0502efecf467a8eeul, 0x05d145c86c5e415cul, 0x071c71f630600ea4ul, 0x092492490c88cccaul,
    0x0cccccccccd270b5ul, 0x15555555555554e5ul
};
ulong fixed_atanh_fine_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(atanh_fine_terms[0]);
    for (int i = 1; i < 6; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(atanh_fine_terms[i]));
    return fixed_to_f64(p);
}

// sin(x) = x + x^3 p(x^2)
__constant double sin_coefficients[5] = {
    -2.505074082147457e-08, 2.7557313578393405e-06, -0.00019841269829469705, 0.008333333333321974,
    -0.1666666666666663
};
double sin_polynomial_f64(double x) {
    double p = 1.5895816259215957e-10;
    for (int i = 0; i < 5; i++) p = mad(p, x, sin_coefficients[i]);
    return p;
}
__constant ulong sin_terms[6] = {
    0x000000002bb1afb0ul, 0xffffffe51a1ad3e2ul, 0x00000b8ef1aaf132ul, 0xfffcbfcbfcc819b6ul,
    0x008888888887bbe8ul, 0xf555555555555be8ul
};
ulong fixed_sin_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(sin_terms[0]);
    for (int i = 1; i < 6; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(sin_terms[i]));
    return fixed_to_f64(p);
}

// cos(x) = 1 - x^2 / 2 + x^4 p(x^2)
__constant double cos_coefficients[5] = {
    2.087569541839204e-09, -2.7557314140329963e-07, 2.4801587288720204e-05, -0.0013888888888872852,
    0.041666666666666595
};
double cos_polynomial_f64(double x) {
    double p = -1.135824940740767e-11;
    for (int i = 0; i < 5; i++) p = mad(p, x, cos_coefficients[i]);
    return p;
}
__constant ulong cos_terms[6] = {
    0xfffffffffce0bbf8ul, 0x000000023dd3a5a5ul, 0xfffffed81b081c40ul, 0x0000680680671eb5ul,
    0xffe93e93e93eb0cdul, 0x02aaaaaaaaaaa951ul
};
ulong fixed_cos_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(cos_terms[0]);
    for (int i = 1; i < 6; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(cos_terms[i]));
    return fixed_to_f64(p);
}

// tan(x) = x + x^3 p(x^2)
__constant double tan_coefficients[13] = {
    -4.5338935370016636e-05, 9.030688208660052e-05, -2.7313896962022297e-05, 0.00013718231423597658,
    0.00022206160077728492, 0.0005951724836446865, 0.0014547323944720473, 0.0035922932837863693,
    0.00886321869858357, 0.021869489642029033, 0.05396825392529138, 0.13333333333417502,
    0.33333333333332754
};
double tan_polynomial_f64(double x) {
    double p = 2.097471740526495e-05;
    for (int i = 0; i < 13; i++) p = mad(p, x, tan_coefficients[i]);
    return p;
}
__constant ulong tan_terms[14] = {
    0x000057f96e6b4a36ul, 0xffff41d5b057a8dful, 0x00017ac646bb08d2ul, 0xffff8d6fed2c2f33ul,
    0x00023f6263682bdeul, 0x0003a364d408c781ul, 0x0009c05596932d88ul, 0x0017d59703c19068ul,
    0x003adb2b8af9e750ul, 0x009137089ca750bbul, 0x01664f49b2bc0386ul, 0x0374374368680a32ul,
    0x0888888888c3c2c9ul, 0x155555555554ed7cul
};
ulong fixed_tan_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(tan_terms[0]);
    for (int i = 1; i < 14; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(tan_terms[i]));
    return fixed_to_f64(p);
}

// asin(x) = x + x^3 p(x^2)
__constant double asin_coefficients[13] = {
    -0.07668932718859496, 0.06855481383054475, -0.021646501578172512, 0.017478935499221412,
    0.007766082787692921, 0.011863066610216641, 0.013930367713171861, 0.017355437223603186,
    0.022372018336526227, 0.030381949227232252, 0.04464285704671493, 0.07500000000097527,
    0.16666666666666322
};
double asin_polynomial_f64(double x) {
    double p = 0.05978988791189991;
    for (int i = 0; i < 13; i++) p = mad(p, x, asin_coefficients[i]);
    return p;
}
__constant ulong asin_terms[14] = {
    0x03d398f74da3b0abul, 0xfb1785a5f17496ccul, 0x046333bad8acfc33ul, 0xfe9d57fde9882db7ul,
    0x011e5ff815a299eful, 0x007f3d4fe5d5b90bul, 0x00c25d4ec7c0ec26ul, 0x00e43c326ff4fb24ul,
    0x011c59fad21f3d67ul, 0x016e8b0bc67505b6ul, 0x01f1c7219475e203ul, 0x02db6db6c1004ecful,
    0x04cccccccd116db9ul, 0x0aaaaaaaaaaa6c4eul
};
ulong fixed_asin_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(asin_terms[0]);
    for (int i = 1; i < 14; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(asin_terms[i]));
    return fixed_to_f64(p);
}

// atan(x) = x + x^3 p(x^2)
__constant double atan_coefficients[18] = {
    0.00022303288811618619, -0.0011641158162191167, 0.0038560871444604985, -0.00918475278843479,
    0.01697827475528749, -0.025827014116282764, 0.03406795876998523, -0.040926457587303365,
    0.04673952456584999, -0.05239233777986481, 0.058773079147025675, -0.06665860378072669,
    0.07692212930540338, -0.09090901235145805, 0.11111110678712689, -0.1428571427133235,
    0.19999999999754942, -0.3333333333333186
};
double atan_polynomial_f64(double x) {
    double p = -2.025969642480388e-05;
    for (int i = 0; i < 18; i++) p = mad(p, x, atan_coefficients[i]);
    return p;
}
__constant ulong atan_terms[19] = {
    0xffffab06510d2a75ul, 0x0003a777bd770db0ul, 0xffeced5828ff4df1ul, 0x003f2d9a0b4351d9ul,
    0xff69845ac9b78bcful, 0x01162c0bb440ea8bul, 0xfe58d9a6c11a61a3ul, 0x022e2b60308c4ba0ul,
    0xfd6175fec7c50892ul, 0x02fdc7c65c37f0a4ul, 0xfca59a9bab2aeebbul, 0x03c2f0293496a600ul,
    0xfbbbdd8d30f1c71ful, 0x04ec4acb6d251eedul, 0xfa2e8bf7427c26dbul, 0x071c71c277e07055ul,
    0xf6db6db702f61a10ul, 0x0ccccccccc205aedul, 0xeaaaaaaaaaabb472ul
};
ulong fixed_atan_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(atan_terms[0]);
    for (int i = 1; i < 19; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(atan_terms[i]));
    return fixed_to_f64(p);
}

// sinh(x) = x + x^3 p(x^2)
__constant double sinh_coefficients[6] = {
    1.6057259751192832e-10, 2.5052123136959984e-08, 2.755731915707032e-06, 0.00019841269841431878,
    0.008333333333333148, 0.16666666666666669
};
double sinh_polynomial_f64(double x) {
    double p = 7.758749304178896e-13;
    for (int i = 0; i < 6; i++) p = mad(p, x, sinh_coefficients[i]);
    return p;
}
__constant ulong sinh_terms[7] = {
    0x00000000003698ecul, 0x000000002c234ac3ul, 0x0000001ae64671b3ul, 0x00000b8ef1d232d8ul,
    0x0003403403405134ul, 0x0088888888888531ul, 0x0aaaaaaaaaaaaaccul
};
ulong fixed_sinh_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(sinh_terms[0]);
    for (int i = 1; i < 7; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(sinh_terms[i]));
    return fixed_to_f64(p);
}

// tanh(x) = x + x^3 p(x^2)
__constant double tanh_coefficients[10] = {
    7.714449551054823e-05, -0.00022856432741135538, 0.0005863165993001408, -0.0014549588963712861,
    0.003591989177434529, -0.008863221003073334, 0.021869487576126032, -0.05396825393126878,
    0.13333333333262093, -0.33333333333332854
};
double tanh_polynomial_f64(double x) {
    double p = -1.6072631111087128e-05;
    for (int i = 0; i < 10; i++) p = mad(p, x, tanh_coefficients[i]);
    return p;
}
__constant ulong tanh_terms[11] = {
    0xffffbc9624cd14faul, 0x0001439145754bf6ul, 0xfffc4154ec144021ul, 0x00099b30a79f4500ul,
    0xffe82975c7e03b8dul, 0x003ad9e502dbd3fful, 0xff6ec8f4e9e4a254ul, 0x01664f477add038bul,
    0xfc8bc8bc95f35689ul, 0x08888888885666d5ul, 0xeaaaaaaaaaab00cbul
};
ulong fixed_tanh_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(tanh_terms[0]);
    for (int i = 1; i < 11; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(tanh_terms[i]));
    return fixed_to_f64(p);
}

// erf(x) = x p(x^2)
__constant double erf_coefficients[10] = {
    -1.5940876054921817e-07, 1.643078091938151e-06, -1.4924202708561506e-05, 0.00012055289823646671,
    -0.0008548326195099554, 0.005223977615516076, -0.026866170644436752, 0.11283791670952632,
    -0.37612638903183715, 1.1283791670955126
};
double erf_polynomial_f64(double x) {
    double p = 1.1475376468236916e-08;
    for (int i = 0; i < 10; i++) p = mad(p, x, erf_coefficients[i]);
    return p;
}
__constant ulong erf_terms[11] = {
    0x0000000c5253d4bful, 0xffffff54d60db590ul, 0x000006e43dddea60ul, 0xffffc16742658baful,
    0x0001f9a2b057e0bdul, 0xfff1fe9276c2fb48ul, 0x005596f340e0180aul, 0xfe47d31ceda829f1ul,
    0x0738bc8681093743ul, 0xe7ed8b94fc861f88ul, 0x48375d410a6db443ul
};
ulong fixed_erf_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(erf_terms[0]);
    for (int i = 1; i < 11; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(erf_terms[i]));
    return fixed_to_f64(p);
}

// erfc(x) = exp(-x^2) p((x - c) / (x + c)) / (x + c), with c = ERFC_CENTRE
__constant double erfc_coefficients[18] = {
    -1.7928085441352623e-07, -4.7551308642720744e-07, 9.787783304178653e-07, 2.8106135885376584e-06,
    -4.7491997223198174e-06, -1.748678619617314e-05, 3.040025489991627e-05, 0.00010756487184058958,
    -0.00027677848888234166, -0.0005483101075947461, 0.003034062088780361, -0.0012124165983455092,
    -0.026827234630263822, 0.11952776128627612, -0.3104672619004038, 0.5902283571041158,
    -0.883394453169885, 1.0740069070883396
};
double erfc_polynomial_f64(double x) {
    double p = 8.714013785002007e-08;
    for (int i = 0; i < 18; i++) p = mad(p, x, erfc_coefficients[i]);
    return p;
}

// 1 / gamma(1 + x) = 1 + x p(x)
__constant double gamma_coefficients[13] = {
    1.137804764708526e-06, -1.2525149401783282e-06, -2.0136425105685152e-05, 0.00012805069713551538,
    -0.00021524141359041538, -0.001165167637698586, 0.007218943224334253, -0.009621971525256684,
    -0.042197734554631175, 0.16653861138222484, -0.04200263503410923, -0.6558780715202533,
    0.5772156649015329
};
double gamma_polynomial_f64(double x) {
    double p = -2.0059784494990192e-07;
    for (int i = 0; i < 13; i++) p = mad(p, x, gamma_coefficients[i]);
    return p;
}
__constant ulong gamma_terms[14] = {
    0xffffff289c1590eeul, 0x000004c5b5646972ul, 0xfffffabf1f50988cul, 0xffffab8aad9d15daul,
    0x00021915639c8028ul, 0xfffc79364abe9e07ul, 0xffece8eec682b1f3ul, 0x0076467143da4206ul,
    0xff625a86be7671e8ul, 0xfd4ca1df87d82fc7ul, 0x0aa891905a1b2e6ful, 0xfd4fd42e0bb0fad7ul,
    0xd60617fb2a0bad53ul, 0x24f119f8df6c328aul
};
ulong fixed_gamma_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(gamma_terms[0]);
    for (int i = 1; i < 14; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(gamma_terms[i]));
    return fixed_to_f64(p);
}

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x
__constant double stirling_coefficients[5] = {
    0.0008364587722004856, -0.0005951896857587587, 0.0007936505764907141, -0.0027777777773586444,
    0.0833333333333331
};
double stirling_polynomial_f64(double x) {
    double p = -0.0016334362070194838;
    for (int i = 0; i < 5; i++) p = mad(p, x, stirling_coefficients[i]);
    return p;
}
__constant ulong stirling_terms[6] = {
    0xffe53cdf3a49b64eul, 0x000db45cc48c238ful, 0xfff63f97f0f1a85eul, 0x000d00cfd14f87d7ul,
    0xffd27d27d29aa642ul, 0x055555555555512aul
};
ulong fixed_stirling_polynomial_f64(uint2 x) {
    uint2 size = fixed_size(x), p = as_uint2(stirling_terms[0]);
    for (int i = 1; i < 6; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2(stirling_terms[i]));
    return fixed_to_f64(p);
}

// 2 / pi in binary; the point follows the first word.
__constant ulong two_over_pi_words_f64[20] = {
    0x0000000000000000ul, 0xa2f9836e4e441529ul, 0xfc2757d1f534ddc0ul, 0xdb6295993c439041ul,
    0xfe5163abdebbc561ul, 0xb7246e3a424dd2e0ul, 0x06492eea09d1921cul, 0xfe1deb1cb129a73eul,
    0xe88235f52ebb4484ul, 0xe99c7026b45f7e41ul, 0x3991d639835339f4ul, 0x9c845f8bbdf9283bul,
    0x1ff897ffde05980ful, 0xef2f118b5a0a6d1ful, 0x6d367ecf27cb09b7ul, 0x4f463f669e5fea2dul,
    0x7527bac7ebe5f17bul, 0x3d0739f78a5292eaul, 0x6bfb5fb11f8d5d08ul, 0x56033046fc7b6babul
};
ulong two_over_pi_word_f64(int index) {
    return two_over_pi_words_f64[index];
}
