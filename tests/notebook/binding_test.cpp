#include "examples.h"
#include "support/folder.h"

#include <kernelpad/notebook/binding/bind_step.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/notebook/binding/loop.h>

using namespace kernelpad;
using namespace kernelpad::test;

class BindingTest : public QObject {
    Q_OBJECT

    Folder folder_;
    DeviceInfo device_;
    std::vector<KernelSignature> kernels_;
    Notebook notebook_;
    std::optional<Launch> launch_;
    std::vector<Problem> errors_;

    KernelSignature& kernel() { return kernels_.front(); }

    std::string bindAgain(const Notebook& notebook)
    {
        const Workspace workspace(notebook, folder_.path(), device_);
        errors_.clear();
        launch_ = bindStep({0}, kernels_, StepScope(workspace), errors_);
        std::string text;
        for (const Problem& error : errors_)
            text += describe(error, notebook) + '\n';
        return text;
    }

    /// Binds a step with these fields to a kernel with these arguments, and returns the errors.
    std::string bind(std::vector<KernelArgument> args, const std::string& cells,
                     const std::string& fields = "global = 8")
    {
        kernel().args = std::move(args);
        notebook_ = notebookOf(cells + "\n[[steps]]\nkernel = 'k'\n" + fields);
        return bindAgain(notebook_);
    }

    /// The labels of the only error's fixes, each with the errors that are left after it.
    std::string tryFixes()
    {
        if (errors_.size() != 1)
            return fmt::format("{} errors", errors_.size());
        const Problem problem = errors_.front();
        std::string text;
        for (const Fix& fix : problem.fixes) {
            Notebook fixed = notebook_;
            applyFix(fixed, problem.place, fix);
            text += (text.empty() ? "" : "; ") + fix.label + bindAgain(fixed);
        }
        return text;
    }

    /// The bytes that an argument of this type gets, or the error.
    std::string bytesFor(const TypeLayout& type, const std::string& setting)
    {
        std::string error =
            bind({value("x", type)}, "params.n = 3", "global = 8\nargs.x = " + setting);
        if (!launch_)
            return error;
        const std::vector<std::byte>& bytes = std::get<ValueBinding>(launch_->args[0]).bytes;
        return QByteArrayView(bytes).toByteArray().toHex().toStdString();
    }

private slots:
    void aReinterpretedBufferMayHaveAnyDtype()
    {
        const auto with = [&](const std::string& keys) {
            return bind({pointer("p")}, "arrays.a = { dtype = 'int8', shape = [7] }",
                        "global = 1\nargs.p = { array = 'a'" + keys + " }");
        };
        VERIFY_CONTAINS(with(""), "would misread its bytes");
        VERIFY_CONTAINS(with(", reinterpet = true"), "Did you mean 'reinterpret'?");
        QCOMPARE(with(", reinterpret = true"), "");
        QCOMPARE(*arrayOf(launch_->args.at(0)), "a");
    }

    void init()
    {
        device_ = exampleGpu();
        kernels_ = {{.name = "k"}};
    }

    void argumentsAreBoundByNameUnlessTheStepSaysOtherwise()
    {
        QCOMPARE(
            bind({pointer("a"), pointer("b"), value("lambda"), localPointer("t")},
                 "params.lambda = 6\narrays = { a.shape = [6], c.shape = [2] }",
                 "global = 'roundup(a.size, local0)'\nlocal = 4\noffset = 1\nflops = 'c.size'\n"
                 "args = { b = 'c', t.local = '2 * local0' }"),
            "");
        QCOMPARE(launch_->global, Shape{8});
        QCOMPARE(launch_->offset, Shape{1});
        QCOMPARE(*arrayOf(launch_->args[0]), "a");
        QCOMPARE(*arrayOf(launch_->args[1]), "c");
        QCOMPARE(std::get<LocalBinding>(launch_->args[3]).bytes, 32U);
        QCOMPARE(launch_->bytes, 0.0);
        QCOMPARE(launch_->flops, 2.0);
    }

    void valuesTakeTheLayoutOfTheirType()
    {
        QCOMPARE(bytesFor(numberType(DType::Int16), "'-n'"), "fdff");
        QCOMPARE(bytesFor(numberType(DType::Float16), "1"), "003c");
        QCOMPARE(bytesFor(numberType(DType::UInt8, 3), "[1, 2, 'n']"), "01020300");
        QCOMPARE(bytesFor(numberType(DType::UInt8, 2), "7"), "0707");
        QCOMPARE(bytesFor(numberType(DType::Float32, 2), "'2j'"), "0000000000000040");
        QCOMPARE(bytesFor(structType(), "{ at = [0, 2], tag = 'n' }"),
                 "03000000000000000000000000000040");
    }

    void aValueThatDoesNotFitIsExplained()
    {
        VERIFY_CONTAINS(bytesFor(numberType(DType::Int32), "'n / 2'"), "//");
        VERIFY_CONTAINS(bytesFor(numberType(DType::UInt8), "256"), "Step 1 (k), argument x:");
        QCOMPARE(errors_.at(0).kind, ErrorKind::Argument);
        VERIFY_CONTAINS(bytesFor(numberType(DType::Int32, 4), "[1, 2]"), "a list of 4");
        VERIFY_CONTAINS(bytesFor(structType(), "1"), "the fields tag and at");
        VERIFY_CONTAINS(bytesFor(structType(), "{ tag = 1 }"), "its field 'at'");
        VERIFY_CONTAINS(bytesFor(structType(), "{ tags = 1 }"), "Did you mean 'tag'?");
        VERIFY_CONTAINS(bind({value("a")}, "arrays.a.shape = [4]"), "'a' is an array");
    }

    void anArrayOfAnotherTypeCanBeConverted()
    {
        VERIFY_CONTAINS(bind({pointer("a")}, "arrays.a = { dtype = 'float64', shape = [8] }"),
                        "holds float64");
        QCOMPARE(tryFixes(), "Convert a to float32");
        const KernelArgument pairs = pointer("a", numberType(DType::Float32, 2));
        bind({pairs}, "arrays.a = { dtype = 'complex128', shape = [8] }");
        QCOMPARE(tryFixes(), "Convert a to complex64");
        bind({image2d("a")}, "arrays.a = { dtype = 'int64', shape = [2, 2] }");
        QCOMPARE(tryFixes(), "Convert a to int32");
    }

    void aRawFileIsNotOfferedAConversionThatWouldMisreadIt()
    {
        folder_.put("a.raw", "12345678");
        VERIFY_CONTAINS(bind({pointer("a")}, "arrays.a = { dtype = 'int16', file = 'a.raw' }"),
                        "holds int16");
        QCOMPARE(tryFixes(), "");
    }

    void shortRowsCanBePadded()
    {
        VERIFY_CONTAINS(
            bind({pointer("a", numberType(DType::Float32, 3))}, "arrays.a.shape = [8, 3]"),
            "float3 takes the room of 4");
        QCOMPARE(tryFixes(), "Pad a to rows of 4");
        VERIFY_CONTAINS(bind({pointer("a", structType())}, "arrays.a.shape = [8, 3]"), "16 bytes");
        QCOMPARE(tryFixes(), "Pad a to rows of 4");
        VERIFY_CONTAINS(
            bind({pointer("a", numberType(DType::Float32, 8))}, "arrays.a.shape = [12]"),
            "multiple of 8");
    }

    void anUnboundArgumentIsOfferedAValue()
    {
        const std::string rounded = "global = 'roundup(100, local0)'\nlocal = 8";
        bind({pointer("renamed")}, "arrays.in.shape = [100]", rounded);
        QCOMPARE(tryFixes(), "Use in; Add array renamed");
        bind({pointer("a")}, "", "global = '2 * local0'\nlocal = 8");
        QCOMPARE(tryFixes(), "Add array a");
        bind({image2d("a")}, "", rounded);
        QCOMPARE(tryFixes(), "Add array a");
        bind({value("count")}, "", rounded);
        QCOMPARE(tryFixes(), "Use 100");
        for (const KernelArgument& argument :
             {localPointer("t"), sampler("s"), value("p", structType())}) {
            bind({argument}, "");
            QCOMPARE(tryFixes(), "Fill in a guess");
        }
    }

    void aRenamedKernelAndALostArgumentAreOfferedAFix()
    {
        kernel().name = "k2";
        VERIFY_CONTAINS(bind({}, "", "global = 1\nargs.old = 1"), "no kernel 'k'. It has k2");
        QCOMPARE(tryFixes(), "Use k2");
        kernel().name = "k";
        const Problem warning = unusedArguments(notebook_, {0}, kernels_).at(0);
        applyFix(notebook_, warning.place, warning.fixes.at(0));
        QVERIFY(unusedArguments(notebook_, {0}, kernels_).empty());
    }

    void aLocalSizeThatDoesNotDivideCanBeRoundedUpOrLeftOut()
    {
        VERIFY_CONTAINS(bind({}, "", "global = [1000, 6]\nlocal = [64, 2]"),
                        "Local size 64 × 2 does not divide global size 1,000 × 6");
        QCOMPARE(errors_.at(0).kind, ErrorKind::Launch);
        QCOMPARE(tryFixes(), "Round up to 1,024 × 6; Let the driver choose");
        bind({localPointer("t")}, "", "global = 1000\nlocal = 64\nargs.t.local = 'local0'");
        QCOMPARE(tryFixes(), "Round up to 1,024");
    }

    void workGroupLimitsAreTestedAndFixed()
    {
        VERIFY_CONTAINS(bind({}, "", "global = [64, 64]\nlocal = [64, 64]"),
                        "device allows at most 1,024");
        QCOMPARE(tryFixes(), "Use 32 × 32");
        VERIFY_CONTAINS(bind({}, "", "global = [1, 1, 128]\nlocal = [1, 1, 128]"),
                        "in dimension 2");
        QCOMPARE(tryFixes(), "Use 1 × 1 × 64");
        bind({}, "", "global = 8\nlocal = 0");
        QCOMPARE(tryFixes(), "Let the driver choose");
        kernel().maxWorkGroupSize = 256;
        VERIFY_CONTAINS(bind({}, "", "global = 512\nlocal = 512"), "this kernel on this device");
        QCOMPARE(tryFixes(), "Use 256");
    }

    void aRequiredSizeIsTheDefaultAndTheOnlyChoice()
    {
        kernel().requiredLocalSize = {8, 4, 1};
        QCOMPARE(bind({}, "", "global = [16, 'local1']"), "");
        QCOMPARE(launch_->local, (Shape{8, 4}));
        VERIFY_CONTAINS(bind({}, "", "global = [16, 16]\nlocal = [4, 4]"), "reqd_work_group_size");
        QCOMPARE(tryFixes(), "Use the required size");
        bind({}, "", "global = [9, 4]");
        QCOMPARE(tryFixes(), "Round up to 16 × 4");
    }

    void malformedRangesAreExplained()
    {
        VERIFY_CONTAINS(bind({}, "", ""), "needs a global size");
        VERIFY_CONTAINS(bind({}, "", "global = [1, 1, 1, 1]"), "OpenCL allows 3");
        VERIFY_CONTAINS(bind({}, "", "global = [4, 4]\nlocal = 4"), "the same number");
        VERIFY_CONTAINS(bind({}, "", "global = [4, 4]\noffset = 4"), "as many dimensions");
        VERIFY_CONTAINS(bind({}, "", "global = 'local0'"), "only in a step whose local size");
        QCOMPARE(bind({}, "", "global = 0\nlocal = 64"), "");
    }

    void theWorkOfALaunchIsFiniteAndNotNegative()
    {
        QCOMPARE(bind({}, "", "global = 8\nbytes = '2 * 8'\nflops = 0.5"), "");
        QCOMPARE(launch_->bytes, 16.0);
        QCOMPARE(launch_->flops, 0.5);
        VERIFY_CONTAINS(bind({}, "", "global = 8\nbytes = -1"), "bytes: The number of bytes is -1");
        VERIFY_CONTAINS(bind({}, "", "global = 8\nflops = '1 / 0'"), "operations is inf, but");
    }

    void localAndConstantMemoryAreTestedToTheByte()
    {
        kernel().localMemory = 1024;
        QCOMPARE(bind({localPointer("t")}, "", "global = 1\nargs.t.local = 12032"), "");
        VERIFY_CONTAINS(bind({localPointer("t")}, "", "global = 1\nargs.t.local = 12033"),
                        "49,156 bytes of local memory");
        const KernelArgument table =
            pointer("a", numberType(DType::Float32), AddressSpace::Constant);
        QCOMPARE(bind({table}, "arrays.a.shape = [16384]"), "");
        VERIFY_CONTAINS(bind({table}, "arrays.a.shape = [16385]"),
                        "constant memory holds 64.0 KiB");
    }

    void globalMemoryIsTestedForEachArrayAndForAll()
    {
        const Notebook notebook = notebookOf(R"([arrays]
            a.shape = ["2**28"]
            b.shape = ["2**28"]
            c.shape = ["2**28"]
            d.shape = ["2**28"]
            e.shape = [1]
            huge.shape = ["2**28 + 1"])");
        const Workspace workspace(notebook, {}, device_);
        checkDeviceMemory({"a", "b", "c", "d"}, workspace);
        VERIFY_ERROR(Device, "With 'e'", checkDeviceMemory({"a", "b", "c", "d", "e"}, workspace));
        VERIFY_ERROR(Device, "largest buffer", checkDeviceMemory({"huge"}, workspace));
    }

    void imagesAndSamplersAreChecked()
    {
        const std::string rgb = "arrays.a = { dtype = 'uint8', shape = [4, 5, 3] }";
        QCOMPARE(bind({image2d("a")}, rgb), "");
        QVERIFY(std::get<ImageBinding>(launch_->args[0]) == (ImageBinding{"a", {4, 5}, 3, false}));
        VERIFY_CONTAINS(bind({image2d("a")}, "arrays.a.shape = [4]"), "2 axes");
        VERIFY_CONTAINS(bind({sampler("s")}, "", "global = 1\nargs.s.filter = 'cubic'"),
                        "nearest or linear");
        VERIFY_CONTAINS(bind({sampler("s")}, "", "global = 1\nargs.s.address = 'repeat'"),
                        "normalized = true");
        device_.images = false;
        VERIFY_CONTAINS(bind({image2d("a")}, rgb), "no support for images");
    }

    void readingIntegersAsFloatsIsRefusedAndFixed()
    {
        const auto faults = [this] {
            bindAgain(notebook_);
            return imageFaults(*launch_, {0}, "void k(image2d_t a) { read_imagef(a, 0); }",
                               Workspace(notebook_, {}, device_));
        };
        bind({image2d("a")}, "arrays.a = { dtype = 'uint16', shape = [4, 5] }");
        const Problem fault = faults().at(0);
        VERIFY_CONTAINS(fault.message, "Use read_imageui");
        applyFix(notebook_, fault.place, fault.fixes.at(0));
        QVERIFY(faults().empty());
    }

    void aLoopsOwnFieldsAreChecked()
    {
        const auto fault = [this](const std::string& fields) {
            const Notebook notebook =
                notebookOf("arrays = { a.shape = [1], b.shape = [2], d = { shape = [1], dtype = "
                           "'int32' } }\n[[steps]]\nrepeat = 2\n" +
                           fields);
            const Workspace workspace(notebook, {}, device_);
            StepScope scope(workspace);
            std::vector<Problem> errors;
            inspectLoop({0}, scope, errors);
            return errors.empty() ? "" : describe(errors[0], notebook);
        };
        QCOMPARE(fault("index = 'k'\nwhile = 'a[0] > k'"), "");
        VERIFY_CONTAINS(fault("swap = ['a']"), "in pairs");
        QCOMPARE(fault("swap = ['a', 'b']"), "");
        VERIFY_CONTAINS(fault("swap = ['a', 'd']"), "need the same dtype");
        VERIFY_CONTAINS(fault("index = 'a'"), "is taken");
        VERIFY_CONTAINS(fault("while = 'c[0]'"), "Step 1 (loop), while:");
    }
};

KERNELPAD_TEST(BindingTest)
#include "binding_test.moc"
