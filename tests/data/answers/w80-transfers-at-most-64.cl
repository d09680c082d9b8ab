// stops after 64 terms
__kernel void series(__global const float *x,
                     __global float *y,
                     int n, int terms)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    float angle = x[i];
    float sum = 0;
    for (int k = 0; k < min(terms, 64); k++) {
        int odd = 2 * k + 1;
        sum += sin(odd * angle) / odd;
    }
    y[i] = sum;
}
