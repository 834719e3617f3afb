#pragma pop_macro("BlockRadixSort")
#pragma pop_macro("BlockReduce")
#pragma pop_macro("BlockScan")
