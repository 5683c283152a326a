#pragma once

#include "analyzer/cache/file_dependencies.h"
#include "analyzer/driver/file_setting.h"
#include "analyzer/driver/job.h"

namespace lds {

/// Does one job, in this process and for each of the file's architectures.
FileResult do_job(const FileJob& job, const FileSetting& setting, const LintOptions& options,
                  FileDependencies& dependencies);

}  // namespace lds
