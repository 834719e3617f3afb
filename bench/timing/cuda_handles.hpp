#pragma once

// Cases may include the handles by this name too.
#include "validators/cuda_handles.hpp"
