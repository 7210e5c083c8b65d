__kernel void greet(__global char *text)
{
    text[0] = 'H'; text[1] = 'e'; text[2] = 'l';
    text[3] = 'l'; text[4] = 'o'; text[5] = '\0';
}
