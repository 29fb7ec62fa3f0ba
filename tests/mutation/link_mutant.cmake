# Included in the copy of the project that mutate.py builds. The mutated file, mutant.cpp, is linked
# ahead of the libraries, so its functions win over theirs. At -O0 they have inlined none of those.
function(link_mutant)
  add_library(mutant OBJECT mutant.cpp)
  set_target_properties(mutant PROPERTIES UNITY_BUILD OFF)
  foreach(target mutant plait_encoder plait_search plait_solver)
    target_compile_options(${target} PRIVATE -O0 -w)
  endforeach()
  foreach(program plait plait_differential)
    target_link_libraries(${program} PRIVATE mutant)
    target_link_options(${program} PRIVATE LINKER:--allow-multiple-definition)
  endforeach()
endfunction()
cmake_language(DEFER CALL link_mutant)
