// starts from the first column
// Finds the highest value in each row of the table.
__kernel void highest(__global const float *table,
                      __global float *peaks,
                      int rows, int columns)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;

    float best = table[row * columns];
    for (int c = 1; c < columns; c++)
        best = fmax(best, table[row * columns + c]);
    peaks[row] = best;
}
