// Until end.cuh, the names in names.cuh mean CUB's own classes.

#include <cubscope/names.cuh>

#pragma push_macro("CUBSCOPE_SPELLING")
#undef CUBSCOPE_SPELLING
#define CUBSCOPE_SPELLING(Name) Unchecked##Name
