// The second launch of an HReduce whose result is wider than its source. The partial results have
// the wider type, which the first kernel can't read. They are few, so one work-item takes each row.

__kernel void hreduce_parts(__global const Element *parts, __global Element *dest, ulong count)
{
    Element total = hreduce_identity();
    for (ulong part = 0; part < count; part++)
        total = hreduce_combine(total, parts[get_global_id(0) * count + part]);
    dest[get_global_id(0)] = total;
}
