// Until end_cub.cuh, CUB's own kernels get its own block primitives, so that they compile to the
// same code as without the checker.

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#pragma push_macro("BlockRadixSort")
#pragma push_macro("BlockReduce")
#pragma push_macro("BlockScan")
#define BlockRadixSort UncheckedBlockRadixSort
#define BlockReduce UncheckedBlockReduce
#define BlockScan UncheckedBlockScan
