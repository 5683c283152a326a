#pragma once

// What a parse learns of a file's opening headers, and Clang does not write into a precompiled header. It is kept
// beside that, so that a parse which loads the header is in the state of one that has read the text.
//
//     What a precompiled header loses                       What is done about it
//     ----------------------------------------------------  -------------------------------------------
//     Our record of the preprocessor, and the errors        They are restored.
//     The order of declarations and of instances            It is restored.
//     The errors that Clang defers for the device           They are deferred again.
//     Which side uses a variable or a function              It is restored.
//     The value of __COUNTER__                              It is restored.
//     The name by which a header was first found            The headers are looked up before the parse.
//     The counts of lambdas                                 lambda_numbers.h counts them anew.
//     An open `push_macro` or `clang attribute push`        There is no preamble.
//     A change to a macro of nvcc's, and __BASE_FILE__      There is no preamble.
//     A declaration that goes on past the #include lines    There is no preamble.

#include <clang/Frontend/CompilerInstance.h>

#include <string>
#include <vector>

#include "analyzer/frontend/clang/error_collector.h"
#include "analyzer/frontend/clang/opening_includes.h"
#include "analyzer/frontend/clang/parse_events.h"
#include "analyzer/frontend/clang/preprocessor_record.h"

namespace clang {
class ASTWriter;
}

namespace lds {

/// What we note during a parse.
struct ParseNotes {
  PreprocessorRecord record;
  std::vector<CompileError> errors;
  std::vector<ParseEvent> events;
};

struct RestoredPreamble {
  ParseNotes notes;  ///< Its events are those of the user's files. The others come as they are loaded.
  std::vector<clang::Decl*> top_level;  ///< The declarations of the user's files and of the system's, in order.
};

/// `writer` must have written the AST of `compiler`.
std::string take_preamble_notes(clang::CompilerInstance& compiler, clang::ASTWriter& writer, ParseNotes parse);

/// `compiler` must have loaded the header that the notes were taken for, have its Sema, and not have parsed anything.
RestoredPreamble restore_preamble_notes(std::string_view bytes, clang::CompilerInstance& compiler,
                                        const OpeningIncludes& opening);

}  // namespace lds
