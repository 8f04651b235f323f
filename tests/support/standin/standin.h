/* A stand-in for CANN, written without the project's headers so that it can disagree with them. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANK = 25, ACL_FLOAT = 0 };
enum { INVALID_PARAM = 100000, NO_CONTEXT = 107002, NULL_ARGUMENT = 161001, BAD_ARGUMENT = 161002 };

typedef int aclDataType;
typedef struct { uint64_t size; int64_t items[MAX_RANK]; } Dims;
typedef struct { Dims shape, strides, storage; int64_t offset; int dtype, format; void* data; } aclTensor;
typedef struct { int dtype; unsigned char bytes[16]; } aclScalar;
typedef struct { uint64_t size; int64_t items[]; } aclIntArray;
typedef struct { uint64_t size; float items[]; } aclFloatArray;
typedef struct { uint64_t size; bool items[]; } aclBoolArray;
typedef struct { uint64_t size; aclTensor* items[]; } aclTensorList;
typedef struct { uint64_t size; aclScalar* items[]; } aclScalarList;

typedef struct aclOpExecutor {
    bool repeatable;
    char* echo;
    void (*kernel)(const struct aclOpExecutor*);
    aclTensor* tensors[3];
    double numbers[2];
} aclOpExecutor;

/* driver.c */
int halDeviceCount(void);

/* cards.c */
size_t cardFreeBytes(void);
int cardAllocate(int card, void** address, size_t size);
void cardFree(void* address);
void cardWorks(int card);
void cardCopied(char* to, const char* from, size_t count);

/* runtime.c */
int aclrtGetDevice(int32_t* device);
const char* aclrtGetSocName(void);
int standinFail(int status, const char* message);
int standinFault(const char* function);

/* descriptors.c */
int standinPlan(uint64_t* workspaceSize, aclOpExecutor** executor);
int standinLaunch(aclOpExecutor* executor);

/* echo.c: the arguments of one call, as a JSON list that starts with the operator's name */
void echoBegin(const char* name);
int echoEnd(uint64_t* workspaceSize, aclOpExecutor** executor);
void echoSigned(int64_t value);
void echoUnsigned(uint64_t value);
void echoReal(double value);
void echoString(const char* value);
void echoTensor(const aclTensor* tensor);
void echoScalar(const aclScalar* scalar);
void echoIntArray(const aclIntArray* array);
void echoFloatArray(const aclFloatArray* array);
void echoBoolArray(const aclBoolArray* array);
void echoTensorList(const aclTensorList* list);
void echoScalarList(const aclScalarList* list);

#define PHASE_ONE_TAIL uint64_t* workspaceSize, aclOpExecutor** executor
#define PHASE_TWO(name)                                                               \
    int name(void* workspace, uint64_t size, aclOpExecutor* executor, void* stream) { \
        int fault = standinFault(#name);                                              \
        return fault ? fault : standinLaunch(executor);                               \
    }
