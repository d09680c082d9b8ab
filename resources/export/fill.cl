// One work-item for each element.
__kernel void fill(__global Element *data, Element value)
{
    data[get_global_id(0)] = value;
}
