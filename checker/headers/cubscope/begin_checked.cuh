// Until end.cuh, the names in names.cuh mean the checked classes, whoever has included this file.

#include <cubscope/names.cuh>

#pragma push_macro("CUBSCOPE_SPELLING")
#undef CUBSCOPE_SPELLING
#define CUBSCOPE_SPELLING(Name) Name
