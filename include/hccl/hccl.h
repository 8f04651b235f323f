/* Collectives between cards. Counts and displacements are in elements, and their arrays hold a
 * uint64_t for each rank, in host memory. */
#pragma once
#include <string.h>

#include "acl/acl.h"
#include "hccl/hccl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

ACL_API HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo);
ACL_API HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo,
                                        uint32_t rank, HcclComm* comm);
ACL_API HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo,
                                              uint32_t rank, const HcclCommConfig* config,
                                              HcclComm* comm);
ACL_API HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms);
ACL_API HcclResult HcclCommDestroy(HcclComm comm);

ACL_API HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank);
ACL_API HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize);
ACL_API HcclResult HcclGetCommName(HcclComm comm, char* commName);
ACL_API HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError);
ACL_API const char* HcclGetErrorString(HcclResult code);
ACL_API uint32_t HcclGetCommConfigCapability(void);
ACL_API HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue);
ACL_API HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue);

ACL_API HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count,
                                 HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                                 aclrtStream stream);
ACL_API HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType,
                              HcclReduceOp op, uint32_t root, HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount,
                                     HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                                     aclrtStream stream);
ACL_API HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls,
                                      void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                                      HcclReduceOp op, HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root,
                                 HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount,
                               HcclDataType dataType, uint32_t root, HcclComm comm,
                               aclrtStream stream);
ACL_API HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount,
                                 HcclDataType dataType, HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf,
                                  const void* recvCounts, const void* recvDispls,
                                  HcclDataType dataType, HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType,
                                const void* recvBuf, uint64_t recvCount, HcclDataType recvType,
                                HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls,
                                 HcclDataType sendType, const void* recvBuf, const void* recvCounts,
                                 const void* rdispls, HcclDataType recvType, HcclComm comm,
                                 aclrtStream stream);
ACL_API HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix,
                                  HcclDataType sendType, const void* recvBuf, HcclDataType recvType,
                                  HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclBarrier(HcclComm comm, aclrtStream stream);

ACL_API HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank,
                            HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank,
                            HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum,
                                     HcclComm comm, aclrtStream stream);
ACL_API HcclResult HcclGroupStart(void);
ACL_API HcclResult HcclGroupEnd(void);

static inline void HcclCommConfigInit(HcclCommConfig* config) {
    const uint32_t head[] = {sizeof *config, 0, 0xf0f0f0f0, 10}; /* Size, mark and version. */
    const uint32_t unset = 0xffffffff;
    if (!config) return;
    memset(config, 0, sizeof *config);
    memcpy(config->reserved, head, sizeof head);
    config->hcclBufferSize = config->hcclDeterministic = config->hcclQos = unset;
    config->hcclRdmaTrafficClass = config->hcclRdmaServiceLevel = unset;
    config->hcclExecTimeOut = -1;
}

#ifdef __cplusplus
}
#endif
