# no OpenCL at all
def cubes(x):
    return x * x * x
