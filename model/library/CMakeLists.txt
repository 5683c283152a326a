# The one interface that other programs may link to. It is shared, so that what it is made of stays hidden.
add_library(lds-bank-model SHARED bank_model.cpp)
target_include_directories(lds-bank-model PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(lds-bank-model INTERFACE cxx_std_17)
target_link_libraries(lds-bank-model PRIVATE lds_model)
target_link_options(lds-bank-model PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lds-bank-model PROPERTIES
  EXPORT_NAME bank-model VERSION ${PROJECT_VERSION} SOVERSION 0 CXX_VISIBILITY_PRESET hidden)
