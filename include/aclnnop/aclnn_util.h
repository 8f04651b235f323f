/* Headers written for CANN include this file to get ACLNN_API. */
#pragma once
#include "aclnn/aclnn_base.h"
