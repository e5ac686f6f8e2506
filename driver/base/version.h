#pragma once

#define GPULIT_VERSION "0.2.0"
