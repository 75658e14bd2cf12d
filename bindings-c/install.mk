# `make install`, from the repository's root: the C and C++ headers, both libraries, and package files.

PREFIX ?= /usr/local
CARGO ?= cargo

c_version := $(shell sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml)
c_minor := $(shell echo $(c_version) | cut -d. -f1,2)
c_abi := $(shell sed -n 's/^const ABI: u32 = \(.*\);/\1/p' bindings-c/build.rs)
c_built := $(or $(CARGO_TARGET_DIR),target)/release
c_root := $(DESTDIR)$(PREFIX)

# c_system_libraries are what Rust's standard library needs: see `rustc --print native-static-libs`.
ifeq ($(OS),Windows_NT)
c_static := crawlrules.lib
c_shared := crawlrules.dll
c_shared_path := bin/$(c_shared)
c_link_name := crawlrules.dll
c_system_libraries := kernel32 ntdll userenv ws2_32 dbghelp
c_install_link = install -m 644 "$(c_built)/crawlrules.dll.lib" "$(c_root)/lib"
else
c_static := libcrawlrules.a
c_link_name := crawlrules
c_install_link = ln -sf $(notdir $(c_shared_path)) "$(c_root)/lib/$(c_shared)"
ifeq ($(shell uname -s),Darwin)
c_shared := libcrawlrules.dylib
c_shared_path := lib/libcrawlrules.$(c_abi).dylib
c_system_libraries := iconv m
else
c_shared := libcrawlrules.so
c_shared_path := lib/libcrawlrules.so.$(c_abi)
c_system_libraries := util rt pthread m dl
endif
endif

# $(call c_fill,TEMPLATE,FILE UNDER lib,LINKER FLAGS)
c_fill = sed -e 's|@VERSION@|$(c_version)|' -e 's|@MINOR@|$(c_minor)|' -e 's|@STATIC@|$(c_static)|' \
	-e 's|@SHARED@|$(c_shared_path)|' -e 's|@LIBS@|$(3)|' -e 's|@SYSTEM_LIBRARIES@|$(c_system_libraries)|' \
	-e 's|@SYSTEM_FLAGS@|$(c_system_flags)|' bindings-c/package/$(1).in > "$(c_root)/lib/$(2)" \
	&& chmod 644 "$(c_root)/lib/$(2)"
c_system_flags := $(addprefix -l,$(c_system_libraries))

.PHONY: install
install:
	$(CARGO) build --release --locked -p crawlrules-c
	install -d "$(c_root)/include" "$(c_root)/lib/pkgconfig" "$(c_root)/lib/cmake/crawlrules" \
		"$(c_root)/$(dir $(c_shared_path))" "$(c_root)/share/doc/crawlrules"
	install -m 644 include/crawlrules.h include/crawlrules.hpp "$(c_root)/include"
	install -m 644 LICENSE-APACHE LICENSE-MIT "$(c_root)/share/doc/crawlrules"
	install -m 644 "$(c_built)/$(c_static)" "$(c_root)/lib"
	install -m 755 "$(c_built)/$(c_shared)" "$(c_root)/$(c_shared_path)"
	$(c_install_link)
	@$(call c_fill,crawlrules.pc,pkgconfig/crawlrules.pc,-L$${libdir} -l$(c_link_name))
	@$(call c_fill,crawlrules.pc,pkgconfig/crawlrules-static.pc,$${libdir}/$(c_static) $(c_system_flags))
	@$(call c_fill,crawlrules-config.cmake,cmake/crawlrules/crawlrules-config.cmake)
	@$(call c_fill,crawlrules-config-version.cmake,cmake/crawlrules/crawlrules-config-version.cmake)
