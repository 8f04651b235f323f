# ASCEND_HOME_PATH comes from `aclnn-py emulate`, or from the set_env.sh of CANN.
# CANN's own headers need C++; the emulator's are valid in both languages.
CPPFLAGS += -I"$(ASCEND_HOME_PATH)/include"
LDLIBS += -L"$(ASCEND_HOME_PATH)/lib64" -lascendcl -lnnopbase -lopapi

hardtanh_backward: hardtanh_backward.c
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) -x c++ $< -o $@ $(LDFLAGS) $(LDLIBS)
