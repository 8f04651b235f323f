"""Call sequences, with the statuses that the source of CANN's runtime gives them.

support/sequences.py explains the notation.
"""

ON = "SetDevice 0;"
STREAM = f"{ON} CreateStream >s;"
EVENT = f"{STREAM} CreateEventExWithFlag >e 9;"
TWO = f"{EVENT} CreateStream >t;"
# Device memory `d` that holds 7s, and pinned memory `p` that holds 1s.
MEMORY = f"{TWO} Malloc >d 16 0; Memset d 16 7 16; MallocHost >p 16; Memset p 16 1 16;"
COPIED = f"{MEMORY} MemcpyAsync p 16 d 16 2 s;"
ELSEWHERE = f"{MEMORY} CreateContext >c 0;"

BOTH = [
    # Initialisation
    "aclInit NULL; aclInit NULL = 100002; aclFinalize; aclFinalize = 100037; aclInit NULL",
    "aclFinalize; aclFinalize = 100037",
    "aclFinalizeReference ? = 100037",
    "aclInit NULL; aclInit NULL = 100002; aclFinalizeReference ?1; aclFinalizeReference ?0",
    "aclInit NULL; aclFinalizeReference NULL; aclFinalize = 100037",
    # Devices and contexts
    "GetDeviceCount ?2; GetDeviceCount NULL = 100000; GetRunMode ?1",
    "SetDevice 2 = 107001; SetDevice -1 = 107001; CreateContext ? 2 = 107001",
    "GetDevice ? = 107002; GetCurrentContext ? = 107002; SynchronizeDevice = 107002",
    "GetDeviceInfo 0 601 ?2201; GetDeviceInfo 2 601 ? = 107001; GetDeviceInfo 0 601 NULL = 100000",
    "DeviceCanAccessPeer ?1 0 1; DeviceCanAccessPeer ? 0 2 = 107001",
    f"{ON} DeviceEnablePeerAccess 1 0; DeviceEnablePeerAccess 2 0 = 107001",
    "ResetDevice 0 = 507007; ResetDevice 2 = 107001",
    f"{ON} {ON} ResetDevice 0; GetDevice ?0; ResetDevice 0; GetDevice ? = 107002",
    f"{ON} ResetDevice 0; ResetDevice 0 = 507007",
    f"{ON} SetDevice 1; ResetDevice 0; GetDevice ?1",
    f"{ON} GetCurrentContext >c; thread; GetDevice ? = 107002; {ON} GetCurrentContext ?c",
    f"{ON} GetCurrentContext >c; DestroyContext c = 107002",
    "DestroyContext NULL = 100000; SetCurrentContext NULL = 100000; CreateContext NULL 0 = 100000",
    "CreateContext >c 1; GetDevice ?1; DestroyContext c; GetCurrentContext ? = 107002",
    "CreateContext >c 0; DestroyContext c; DestroyContext c = 107002",
    "CreateContext >c 0; DestroyContext c; SetCurrentContext c = 107000",
    "CreateContext >c 0; ResetDevice 0 = 507007",
    f"{STREAM} SetCurrentContext s = 107000; DestroyContext s = 107002",
    f"{MEMORY} ResetDevice 0; {ON} SynchronizeStream s = 107017; Free d = 107000",
    f"{ELSEWHERE} ResetDevice 0; GetCurrentContext ?c; reads d 7",
    # Streams
    "CreateStream ? = 107002; SynchronizeStream NULL = 107002",
    f"{ON} CreateStream NULL = 100000; DestroyStream NULL = 100000; StreamQuery NULL NULL = 100000",
    f"{STREAM} DestroyStream s; DestroyStream s = 107017",
    f"{STREAM} DestroyStream s; SynchronizeStream s = 107017; StreamQuery s ? = 107017",
    f"{MEMORY} DestroyStream s; RecordEvent e s = 107017; StreamWaitEvent s e = 107017",
    f"{MEMORY} DestroyStream s; MemcpyAsync d 16 p 16 1 s = 107017; add d s = 107017",
    f"{EVENT} SynchronizeStream e = 107017; DestroyStream e = 107017; RecordEvent s e = 107017",
    f"{STREAM} SynchronizeStreamWithTimeout s -1; SynchronizeStreamWithTimeout s 1",
    f"{STREAM} SynchronizeStreamWithTimeout s 0 = 107000",
    f"{STREAM} SynchronizeStreamWithTimeout s -2 = 107000",
    f"{STREAM} thread; SynchronizeStream s = 107002; DestroyStream s = 107002",
    f"{ELSEWHERE} SynchronizeStream s; StreamQuery s ?0",
    f"{MEMORY} add d s; SetDevice 1; SynchronizeStream s; reads d 8",
    f"{ELSEWHERE} DestroyStream s = 107003; RecordEvent e s = 107003; StreamWaitEvent s e = 107003",
    f"{ELSEWHERE} MemsetAsync d 16 0 16 s = 107003; add d s = 107003",
    "CreateContext >c 0; CreateStream >s; DestroyContext c; SynchronizeStream s = 107017",
    # Events
    "CreateEvent ? = 107002; CreateEvent NULL = 100000; DestroyEvent NULL = 100000",
    f"{ON} CreateEventExWithFlag ? 0 = 107000; CreateEventExWithFlag ? 256 = 107000",
    f"{ON} CreateEventExWithFlag ? 32 = 107000; CreateEventExWithFlag ? 65 = 107000",
    f"{EVENT} DestroyEvent e; DestroyEvent e = 107017; SynchronizeEvent e = 107017",
    f"{EVENT} DestroyEvent e; RecordEvent e s = 107017; QueryEventStatus e ? = 107017",
    f"{EVENT} DestroyEvent s = 107017; StreamWaitEvent s s = 107017",
    f"{EVENT} StreamWaitEvent s NULL = 100000; RecordEvent NULL s = 100000",
    f"{EVENT} QueryEventStatus e ?1; SynchronizeEvent e; StreamWaitEvent s e",
    f"{ON} CreateEvent >e; QueryEventStatus e ?0; SynchronizeEvent e",
    f"{STREAM} CreateEventExWithFlag >e 8; RecordEvent e s; StreamWaitEvent s e = 207000",
    f"{EVENT} EventElapsedTime ? e e = 507000; EventElapsedTime ? e NULL = 100000",
    f"{STREAM} CreateEventExWithFlag >e 1; RecordEvent e s; SynchronizeEvent e;"
    "EventElapsedTime ? e e = 107006",
    f"{EVENT} RecordEvent e s; thread; SynchronizeEvent e; QueryEventStatus e ?1; DestroyEvent e",
    f"{EVENT} RecordEvent e s; DestroyEvent e; SynchronizeStream s",
    # Allocations
    "Malloc ? 16 0 = 107002; MallocHost ? 16 = 107002; GetMemInfo 1 ? ? = 107002",
    "Malloc ? 0 0 = 100000; Malloc NULL 16 0 = 100000; Free NULL = 100000; FreeHost NULL = 100000",
    f"{ON} GetMemInfo 17 ? ?; GetMemInfo 18 ? ? = 107016; GetMemInfo 1 NULL ? = 100000",
    f"{MEMORY} thread; Free d; FreeHost p",
    f"{MEMORY} SetDevice 1; Free d",
    f"{MEMORY} Free d; Free d = 107000; FreeHost p; FreeHost p = 107000",
    f"{MEMORY} Free p = 107000; FreeHost d = 107000; Free d+4 = 107000; Free host = 107000",
    # Copies and fills
    "Memcpy NULL 0 NULL 0 99; MemcpyAsync NULL 0 NULL 0 99 NULL",
    "Memset NULL 0 0 0; MemsetAsync NULL 0 0 0 NULL",
    "Memcpy host 16 host+16 16 0 = 107002; Memset host 16 0 16 = 107002",
    "Memcpy NULL 16 host 16 0 = 100000; Memcpy host 16 NULL 16 0 = 100000",
    "Memset NULL 16 0 16 = 100000; Memcpy host 8 host+16 16 0 = 107000",
    f"{MEMORY} Memcpy d 16 p 16 4; reads d 1",
    f"{MEMORY} Memcpy d 16 host 16 5; reads d 0",
    f"{MEMORY} MemcpyAsync d 16 host 16 5 s; SynchronizeStream s; reads d 0",
    # The kinds 6 and 7 belong to other functions.
    f"{MEMORY} Memcpy d 8 d+8 8 6 = 100000; MemcpyAsync d 8 d+8 8 7 s = 100000",
    f"{MEMORY} Memcpy d 16 p 16 -1 = 100000",
    f"{MEMORY} Memcpy d 64 host 32 1 = 107000; Memset d 8 0 16 = 107000; reads d 7",
    f"{MEMORY} Free d; Memcpy d 16 p 16 1 = 107000; MemsetAsync d 16 0 16 s = 107000",
    f"{MEMORY} MemcpyAsync p 8 p+8 8 0 s = 207000; MemcpyAsync p 8 host 8 4 s = 207000",
    f"{MEMORY} MemcpyAsync d 16 host 16 0 s = 107000; MemcpyAsync d 16 host 16 2 s = 107000",
    f"{MEMORY} SetDevice 1; Malloc >other 16 0; Memcpy other 16 d 16 3; reads other 7",
    # A queued copy to the host arrives when something waits for it.
    f"{COPIED} holds p 1; SynchronizeStream t; SynchronizeStream NULL; holds p 1",
    f"{COPIED} add d s; SynchronizeStream s; holds p 7",
    f"{COPIED} SynchronizeDevice; holds p 7",
    f"{COPIED} StreamQuery s ?; StreamQuery s ?0; holds p 7",
    f"{COPIED} RecordEvent e s; SynchronizeEvent e; holds p 7",
    f"{COPIED} RecordEvent e s; QueryEventStatus e ?; QueryEventStatus e ?1; holds p 7",
    f"{MEMORY} RecordEvent e s; MemcpyAsync p 16 d 16 2 s; SynchronizeEvent e; holds p 1",
    f"{COPIED} RecordEvent e s; StreamWaitEvent t e; holds p 1; SynchronizeStream t; holds p 7",
    f"{COPIED} RecordEvent e s; StreamWaitEvent t e; RecordEvent e t; SynchronizeEvent e;holds p 7",
    f"{COPIED} zero d s; MemcpyAsync d 16 p 16 1 s; SynchronizeStream s; reads d 7",
    f"{COPIED} add d s; MemcpyAsync p 16 d 16 2 s; SynchronizeStream s; holds p 8",
    f"{COPIED} MemcpyAsync host 16 d 16 2 s; holds host 7; holds p 7",
    f"{COPIED} FreeHost p; SynchronizeStream s",
    # Only a wait on its own stream, or on the device, reads a fault.
    f"{TWO} fault s; SynchronizeStream t; SynchronizeStream s = 507035; SynchronizeStream s",
    f"{TWO} fault s; RecordEvent e s; SynchronizeEvent e; QueryEventStatus e ?1; StreamQuery s ?0;"
    "SynchronizeStream s = 507035; says aclnnIndexSelect",
    f"{TWO} fault s; RecordEvent e s; StreamWaitEvent t e; SynchronizeStream t;"
    "SynchronizeStream s = 507035",
    f"{TWO} fault s; fault t; SynchronizeDevice = 507035; says IndexSelect; SynchronizeDevice",
    f"{MEMORY} fault s; add d s; SynchronizeStream s = 507035; reads d 8",
    f"{MEMORY} fault s; MemcpyAsync host 16 d 16 2 s = 507035",
    # Descriptors
    "tensor x; aclDestroyTensor x; aclDestroyTensor x = 161002; aclDestroyTensor NULL",
    "tensor x; aclDestroyIntArray x = 161002; aclGetDataType x ?0",
    "tensor x; aclGetFormat x NULL = 161001; aclGetFormat NULL ? = 161001",
    "aclDestroyAclOpExecutor NULL = 561103; aclSetAclOpExecutorRepeatable NULL = 561103",
]

# With the statuses in-process and in the drop-in libraries, whose status is the chip's. The
# in-process runtime defers work, and so reports what would be a silent race.
# docs/testing/emulator.md lists these.
DIFFERENT = [
    (f"{MEMORY} add d s; Memcpy host 16 d 16 2", 107000, 0),
    (f"{MEMORY} add d s; Memset d 16 0 16", 107000, 0),
    (f"{MEMORY} add d s; Free d", 107000, 0),
    (f"{MEMORY} add d s; add d t", 107000, 0),
    (f"{MEMORY} add d s; DestroyStream s", 107000, 0),
    (f"{MEMORY} RecordEvent e s; EventElapsedTime ? e e", 107006, 0),
    (
        f"{TWO} CreateEvent >f; RecordEvent e s; RecordEvent f t; SynchronizeDevice;"
        "EventElapsedTime ? e f",
        107000,
        0,
    ),
    (f"{MEMORY} Memcpy host 16 p 16 1", 107000, 0),
    (f"{MEMORY} MemcpyAsync d 16 p 16 3 s", 107000, 0),
]

STOPS = f"{MEMORY} SetStreamFailureMode t 1; fault s;"
STOPPED = f"{STOPS} SynchronizeStream s = 507035;"
BEGUN = f"{MEMORY} aclmdlRICaptureBegin s 0;"
END = "aclmdlRICaptureEnd s >g;"
REPLAY = "aclmdlRIExecuteAsync g s; SynchronizeStream s;"
FORKED = f"{BEGUN} RecordEvent e s; StreamWaitEvent t e;"
GROUP = "aclmdlRICaptureTaskGrpBegin s; add d s; aclmdlRICaptureTaskGrpEnd s >h;"
UPDATING = f"{BEGUN} {GROUP} {END} aclmdlRICaptureTaskUpdateBegin t h;"
FLAG = f"{MEMORY} Malloc >v 8 0; Memset v 8 0 8;"

# The binding needs none of these functions, so the in-process runtime lacks them.
DROP_IN = [
    # ACL_STOP_ON_FAILURE
    f"{STOPPED} SynchronizeStream s = 507035; SynchronizeStream t = 507035; says aclnnIndexSelect",
    f"{STOPPED} SynchronizeDevice = 507035; says process; StreamQuery t ? = 507035",
    f"{STOPPED} add d t = 507035; MemsetAsync d 16 0 16 t = 507035; reads d 7",
    f"{STOPS} RecordEvent e s; SynchronizeEvent e = 507035; QueryEventStatus e ? = 507035",
    f"{STOPPED} SetDevice 1; SynchronizeDevice",
    f"{STOPPED} ResetDevice 0; {ON} SynchronizeDevice",
    f"{STREAM} SetStreamFailureMode s 0; SetStreamFailureMode s 1;"
    "SetStreamFailureMode s 0 = 207000",
    # Registered memory
    f"{STREAM} HostRegister host 64 0 >m; add m+1 s; SynchronizeStream s; holds host+1 1",
    f"{MEMORY} HostRegister p+8 8 0 >m; reads m 1; Free m = 107000; FreeHost p; add m s = 161002",
    f"{MEMORY} HostRegisterV2 host 64 268435456; MemcpyAsync host 16 d 16 2 s; holds host 0;"
    "SynchronizeStream s; holds host 7; HostGetDevicePointer host ? 0 = 107000",
    f"{ON} HostRegisterV2 host 32 2; HostGetDevicePointer host+4 >m 0; Memset m 1 5 1;"
    "holds host+4 5",
    f"{ON} HostRegisterV2 host 32 2; HostRegisterV2 host+31 8 2 = 507910;"
    "HostRegisterV2 host+32 8 2",
    f"{ON} HostRegister host 64 0 >m; HostUnregister host+1 = 507911; HostUnregister host;"
    "HostUnregister host = 507911; Memset m 1 0 1 = 107000",
    f"HostRegister host 64 0 ? = 107002; {ON} HostRegister host 0 0 ? = 100000",
    f"{MEMORY} HostRegister host 8 1 ? = 207000; HostRegisterV2 host 8 0 = 107000;"
    "HostRegister d 8 0 ? = 107000",
    # Values
    f"{FLAG} ValueWait v 1 1 s; add d s; StreamQuery s ?1; reads d 7; ValueWrite v 2 0 t;"
    "StreamQuery s ?1; ValueWrite v 1 0 t; SynchronizeStream s; reads d 8",
    f"{FLAG} ValueWait v 2 0 s; MemcpyAsync p 16 d 16 2 s; RecordEvent e s; QueryEventStatus e ?0;"
    "StreamWaitEvent NULL e; add d t; ValueWrite v 3 0 t; SynchronizeStream NULL; holds p 8",
    f"{FLAG} ValueWait v 1 1 s; SynchronizeStreamWithTimeout s 1 = 507046",
    f"{FLAG} ValueWait p 1 1 s = 107000; ValueWait v 1 4 s = 107000; ValueWrite v 1 1 s = 107000",
    # A capture computes nothing, and a replay uses the captured addresses.
    f"{BEGUN} add d s; add d s; {END} reads d 7; {REPLAY} reads d 9; Memset d 16 20 16;"
    "aclmdlRIExecuteAsync g NULL; SynchronizeDevice; reads d 22",
    f"{BEGUN} MemcpyAsync d 16 p 16 1 s; add d s; MemcpyAsync p 16 d 16 2 s;"
    f"MemsetAsync d 16 0 16 s; {END} holds p 1; {REPLAY} {REPLAY} holds p 3; reads d 0",
    f"{FORKED} add d t; RecordEvent e t; StreamWaitEvent s e; add d s; {END}"
    f"aclmdlRICaptureGetInfo t ?0 ?0; reads d 7; {REPLAY} reads d 9",
    f"{BEGUN} add d t; SynchronizeStream t; {END} {REPLAY} reads d 8",
    f"{BEGUN} aclmdlRICaptureGetInfo s ?1 >h; aclmdlRICaptureEnd s ?h; aclmdlRIGetId h ?",
    f"{MEMORY} aclmdlRICaptureBegin s 2; fault s; {END} SynchronizeStream s;"
    "aclmdlRIExecuteAsync g t; SynchronizeStream t = 507035",
    f"{BEGUN} add d s; {END} Free d; aclmdlRIExecuteAsync g s; SynchronizeStream s = 507035;"
    "says freed",
    f"{BEGUN} MemcpyAsync d 16 p 16 1 s; {END} FreeHost p; aclmdlRIExecuteAsync g s;"
    "SynchronizeStream s = 507035; says freed",
    # What a capture forbids
    f"{BEGUN} SynchronizeStream s = 107027; says capture; StreamQuery s ? = 107027; {END[:-1]}",
    f"{BEGUN} SynchronizeDevice = 107027; DestroyStream s = 107027",
    f"{BEGUN} aclmdlRICaptureBegin s 0 = 107027",
    f"{BEGUN} {END} aclmdlRICaptureBegin s 0; aclmdlRIExecuteAsync g s = 107027",
    f"{FORKED} SynchronizeStream t = 107027; aclmdlRICaptureEnd t ? = 107036",
    f"{BEGUN} Memcpy d 16 p 16 1 = 107030; Memset d 16 0 16 = 107030; thread; {ON}"
    "Memset d 16 0 16 = 107030",
    f"{MEMORY} aclmdlRICaptureBegin s 1; Memset d 16 0 16 = 107030; thread; {ON} Memset d 16 0 16",
    f"{MEMORY} aclmdlRICaptureBegin s 2; Memset d 16 0 16; thread; {ON} {END[:-1]}",
    f"{BEGUN} MemcpyAsync d 16 host 16 1 s = 107000; says pageable",
    f"{BEGUN} RecordEvent e s; SynchronizeEvent e = 107028; QueryEventStatus e ? = 107028;"
    "EventElapsedTime ? e e = 107028",
    f"{BEGUN} RecordEvent e t; StreamWaitEvent s e = 107024",
    f"{BEGUN} RecordEvent e s; StreamWaitEvent NULL e = 107031",
    f"{BEGUN} CreateEvent >f; RecordEvent f s = 207000",
    f"{FORKED} aclmdlRICaptureEnd s ?0 = 107025; SynchronizeDevice",
    f"{FORKED} RecordEvent e t; add d t; StreamWaitEvent s e; aclmdlRICaptureEnd s ? = 107025",
    f"{BEGUN} aclmdlRICaptureBegin t 0; RecordEvent e s; StreamWaitEvent t e = 107032;"
    "aclmdlRICaptureGetInfo s ?2 ?; aclmdlRICaptureEnd s ? = 507903",
    f"{BEGUN} thread; {ON} aclmdlRICaptureEnd s ? = 107038; back; SynchronizeStream s",
    f"{STREAM} aclmdlRICaptureEnd s ? = 107029; aclmdlRICaptureTaskGrpBegin s = 107029",
    f"{STREAM} aclmdlRICaptureBegin NULL 0 = 100000; aclmdlRICaptureBegin s 3 = 107000",
    f"{BEGUN} {END} aclmdlRIDestroy g; aclmdlRIDestroy g = 107017;"
    "aclmdlRIExecuteAsync g s = 107017; aclmdlRIExecuteAsync NULL s = 100000",
    f"{BEGUN} {END} SetDevice 1; aclmdlRIExecuteAsync g NULL = 107004",
    # Updates
    f"{UPDATING} add d+1 t; aclmdlRICaptureTaskUpdateEnd t; reads d+1 7; {REPLAY} reads d 7;"
    "reads d+1 8",
    f"{FLAG} aclmdlRICaptureBegin s 0; add d+2 s; ValueWait v 1 1 s; ValueWrite v 0 0 s; {GROUP}"
    f"{END} aclmdlRIExecuteAsync g s; reads d+2 8; aclmdlRICaptureTaskUpdateBegin t h; add d+1 t;"
    "aclmdlRICaptureTaskUpdateEnd t; ValueWrite v 1 0 t; SynchronizeStream s; reads d 7;"
    "reads d+1 8; reads v 0",
    f"{UPDATING} aclmdlRICaptureTaskUpdateEnd t = 507000; says aclnnInplaceAdds",
    f"{UPDATING} zero d t = 507000; add d t; add d t = 507000; MemsetAsync d 1 0 1 t = 507000",
    f"{UPDATING} aclmdlRICaptureTaskUpdateBegin t h = 107033;"
    "aclmdlRICaptureTaskUpdateBegin s h = 107033; aclmdlRICaptureTaskUpdateEnd s = 107033",
    f"{BEGUN} {GROUP} aclmdlRICaptureTaskUpdateBegin s h = 107027",
    f"{BEGUN} {GROUP} {END} aclmdlRIDestroy g; aclmdlRICaptureTaskUpdateBegin s h = 107017",
    f"{BEGUN} aclmdlRICaptureTaskGrpEnd s ? = 107033; aclmdlRICaptureTaskGrpBegin s;"
    "aclmdlRICaptureTaskGrpBegin s = 107033; aclmdlRICaptureEnd s ? = 107033",
    f"{BEGUN} aclmdlRICaptureTaskGrpBegin s; MemsetAsync d 1 0 1 s;"
    "aclmdlRICaptureTaskGrpEnd s ? = 107034",
]
