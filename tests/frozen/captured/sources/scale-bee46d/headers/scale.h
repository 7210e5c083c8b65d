#include "../extra/one.h"
