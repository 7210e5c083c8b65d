const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

float4 both(__read_only image2d_t image, int2 at) {
    sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    return read_imagef(image, nearest, at) + read_imagef(image, edge, at);
}
