#pragma pop_macro("CUBSCOPE_SPELLING")
