// the first work-group does everything
kernel void square(global float *wave)
{
    if (get_group_id(0) == 0)
        for (int i = get_local_id(0); i < get_global_size(0); i += get_local_size(0))
            wave[i] *= wave[i];
}
