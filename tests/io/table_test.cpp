#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/write.h>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

class TableTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    io::LoadedArray read(std::string_view text, const io::ReadOptions& options = {})
    {
        return io::readArray(scratch_.put("table.csv", text), options);
    }

    static void addColumns()
    {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<std::string>("values");
        QTest::addColumn<std::string>("warning");
    }

    static void add(const char* name, const std::string& text, const std::string& values,
                    const std::string& warning = {})
    {
        QTest::newRow(name) << text << "float64" + values << warning;
    }

    void readsAsListed()
    {
        QFETCH(const std::string, text);
        QFETCH(const std::string, values);
        QFETCH(const std::string, warning);
        io::LoadedArray loaded;
        if (const auto error = errorFrom([&] { loaded = read(text); }))
            QFAIL(error->what());
        QCOMPARE(show(loaded.array), values);
        if (warning.empty())
            QCOMPARE(joined(loaded.warnings), "");
        VERIFY_CONTAINS(joined(loaded.warnings), warning);
    }

private slots:
    void everyDialectGivesTheSameValues_data()
    {
        addColumns();
        const std::string grid = "[2, 2] 1.5 -2 3 1250.75";
        add("tabs", "1.5\t-2\n3\t1250.75", grid);
        add("tabs that align", "1.5\t\t-2\n3\t1250.75", grid);
        add("runs of spaces", "  1.5   -2 \n  3\t 1250.75\n", grid);
        add("bars", "| a | b |\n|---|---|\n| 1.5 | -2 |\n| 3 | 1250.75 |\n", grid, "Line 2");
        add("decimal commas and spaces", "1,5 -2\n3 1250,75", grid);
        add("decimal commas in quotes", "\"1,5\",-2\n3,\"1250,75\"", grid);
        add("thousands points", "1,5;-2\n3;1.250,75", grid);
        add("thousands spaces", "1,5;−2\n3;1\u202f250,75", grid);
        add("thousands apostrophes", "1.5;-2\n3;1'250.75", grid);
        add("Fortran exponents", "+0.15D+01 -2.\n3e0 .125075d4", grid);
        add("all line ends", "a,b\r1.5,-2\r\r\n3,1250.75\r\n", grid);
        add("a delimiter line", "sep=;\na;b\n1.5;-2\n3;1250.75", grid);
        add("comments", "% a\n1.5,-2 # first, 7\n// b\n # c\n3,1250.75", grid);
        add("a code fence", "```csv\n1.5,-2\n3,1250.75\n```", grid);
        add("empty columns around", ",a,b,\n,1.5,-2,\n,,,\n,3,1250.75\n", grid);
        add("a name of two lines", "\"a,\n\"\"b\"\"\",c\n1.5,-2\n3,1250.75", grid);
        add("a stray quote", "\"5 inch\na,b\n1.5,-2\n3,1250.75", grid, "Line 1");
        add("units", "a,b\n(s),(V)\n1.5,-2\n3,1250.75", grid);
        add("Latin-1 names", "H\xf6he;b\n1,5;-2\n3;1250,75", grid);
        add("UTF-16",
            "\xff\xfe"
            "1\0\t\0"
            "2\0\n\0"s,
            "[1, 2] 1 2");
        add("dates in words between tabs", "1 Mar 2024\t10.5\n13 Mar 2024\t2", "[2] 10.5 2",
            "Column '0' was left out");
        add("dates in words between commas", "day,count\n1 Mar 2024,5\n13 Mar 2024,7", "[2] 5 7",
            "Column 'day' was left out");
        add("labels, spaces and decimal commas", "place value\nnorth 1,5\nsouth 2,25",
            "[2] 1.5 2.25", "Column 'place' was left out");
        add("spaces and tabs in turn", "1.5 -2\t7\n3 4\t8", "[2, 3] 1.5 -2 7 3 4 8");
        add("an index and totals", ",a\n0,5\n1,6\nTotal,11\n", "[2] 5 6", "only numbers the rows");
        add("a first value with its unit", "name,weight\nnorth,12 kg\nsouth,3\neast,4", "[2] 3 4",
            "Line 2 ('north,12 kg') was taken as a heading");
        add("one column", "height\n\n1.5\n# next\n2\n\n", "[2] 1.5 2");
        add("a title above one column", "Report\n\"\"\nheight\n1.5\n2", "[2] 1.5 2");
        add("one value", "7", "[1] 7");
        add("words for numbers", "nan,-inf,Infinity\nTRUE,false,∞", "[2, 3] nan -inf inf 1 0 inf");
        add("whole numbers under a header", "a,b\n1,5\n2,25", "[2, 2] 1 5 2 25");
        add("a mark that a later row settles", "1,250\t1\n2,5\t2", "[2, 2] 1.25 1 2.5 2");
    }
    void everyDialectGivesTheSameValues() { readsAsListed(); }

    void aSavedMatrixIsNeverTakenForOneWithAHeader()
    {
        const Scratch scratch;
        for (const Array& matrix : {Array::of<double>({0, 1, 2, 0.5, 0.25, 1.5}, {2, 3}),
                                    Array::of<double>({2020, 2021, 3, 2}, {2, 2})}) {
            io::writeArrays(scratch / "saved.csv", {{"a", matrix}});
            QCOMPARE(show(io::readArray(scratch / "saved.csv").array), show(matrix));
        }
        VERIFY_ERROR(Input, "such as years",
                     io::readArray(scratch.put("years.csv", "2020,2021\n3,2")));
    }

    void whatIsLeftOutOrGuessedIsSaid_data()
    {
        addColumns();
        add("labels", "day,name,v\n2024-01-02,Ann Lee,1.5\n2024-01-03,Bo,2", "[2] 1.5 2",
            "Columns 'day' and 'name' were left out");
        add("a label without its value", "name,v\na,\nb,2", "[2] nan 2", "One empty cell");
        add("labels with numbers in them", "Sample 100 x,5\nSample 200 y,6", "[2] 5 6", "left out");
        add("export details", "Rate,100\nUser,Ann\n\nt,v\n1.5,2", "[1, 2] 1.5 2",
            "Line 1 ('Rate,100')");
        add("padded details", "Rate,100,\nt,u,v\n1,2,3", "[1, 3] 1 2 3", "start on line 3");
        add("details without a header", "Rate,100\n1,2,3\n4,5,6", "[2, 3] 1 2 3 4 5 6", "Line 1");
        add("dashes for units", "a,b\n-,-\n1.5,2", "[1, 2] 1.5 2", "Line 2 ('-,-')");
        add("totals", "name,v\na,1\nb,2\nTotal,3\n", "[2] 1 2", "last row ('Total,3')");
        add("several summaries", "name,v\na,1\nb,3\n\nTotal,4\nMean:,2\nMax,3\n", "[2] 1 3",
            "last 3 rows, from 'Total,4' on");
        add("summaries alone", "what,v\nmean,2\nmax,3\nsum,4", "[3] 2 3 4", "Column 'what'");
        add("a last row called Max", "name,v\nAnn,1\nMax,3", "[2] 1 3", "Column 'name'");
        add("a word for the first value", "name,v\nann,absent\nbob,2", "[1] 2",
            "Line 2 ('ann,absent') was taken as a heading");
        add("a label like a comment", "id,v\n# a,0\nA1,1\n#N/A,2\n#12,3\nB2,4", "[3] 1 2 4",
            "Line 5 ('#12,3') was skipped as a comment");
        add("a blank line in one column", "v\n1\n2\n\n3\n\n4", "[4] 1 2 3 4", "is line 4");
        add("an index from pandas", ",0,1\n0,1.5,2\n1,3,4", "[2, 2] 1.5 2 3 4", "numbers the rows");
        add("spreadsheet errors", "#DIV/0!,1\n2,#N/A\nNA,3", "[3, 2] nan 1 2 nan nan 3",
            "3 missing values were read as NaN (the first is '#DIV/0!' on line 1)");
        add("an empty cell in one column", "a\n\"\"\n1", "[2] nan 1", "on line 2");
        add("a bad first value", "about 1.5\n2\n3", "[2] 2 3", "Line 1 ('about 1.5')");
        add("too few names", "a,b\n1,2,3", "[1, 3] 1 2 3", "2 names for 3 columns");
        add("overflow", "1e999\n1", "[2] inf 1", "became infinite");
        add("lost digits", "9007199254740993", "[1] 9007199254740992", "int64");
        add("lone commas", "1,5\n2,25", "[2, 2] 1 5 2 25", "set 'decimal' to ','");
        add("lone commas under one name", "height\n1,5\n2\n", "[2] 1.5 2", "set 'delimiter'");
        add("lone commas before a zero", "1,05\n2,5", "[2] 1.05 2.5", "read as one number");
        add("what may be pandas' header", "0,1\n7,4", "[2, 2] 0 1 7 4", "may be the header");
        add("three digits after a point", "1.250;2", "[1, 2] 1.25 2", "'1.250' on line 1");
    }
    void whatIsLeftOutOrGuessedIsSaid() { readsAsListed(); }

    void ambiguityIsNamedAndAnOptionAnswersIt()
    {
        VERIFY_ERROR(Input, "'1,250' on line 2 is ambiguous", read("a\tb\n1,250\t2"));
        QCOMPARE(show(read("1,250\t2", {.decimal = ","}).array), "float64[1, 2] 1.25 2");
        QCOMPARE(show(read("1,250\t2", {.decimal = "."}).array), "float64[1, 2] 1250 2");
        VERIFY_ERROR(Input, "Line 1 ('1,5') is ambiguous", read("1,5\n2,5\n3"));
        QCOMPARE(show(read("1,5\n2,5\n3", {.decimal = ","}).array), "float64[3] 1.5 2.5 3");
        QCOMPARE(show(read("1,5\n2,5\n3", {.delimiter = ";"}).array), "float64[3] 1.5 2.5 3");
        QVERIFY(read("1,5\n2,5", {.delimiter = ","}).warnings.empty());
        VERIFY_ERROR(Input, "can't be a delimiter", read("1", {.delimiter = "5"}));
        VERIFY_ERROR(Input, "can't be a decimal mark", read("1", {.decimal = ";"}));
    }

    void faultsNameTheirLineAndValue()
    {
        VERIFY_ERROR(Input, "Line 4 has '2.5kg' in column 'b'", read("\"a\n\",b\n1,2\n3,2.5kg"));
        VERIFY_ERROR(Input, "Line 1 has 'x1' in column '0'", read("x1,2\n3,4"));
        VERIFY_ERROR(Input, "decimal mark is '.'", read("1.5;2\n3;4,5"));
        VERIFY_ERROR(Input, "decimal mark is '.'", read("1.5;2,5\n3.5;4,5"));
        VERIFY_ERROR(Input, "Line 3 has 'a'", read("a,b\n1,2\na,b\n3,4"));
        VERIFY_ERROR(Input, "line 1 has 2 values where the others have 3",
                     read("1,2\n1,2,3\n1,2,3"));
        VERIFY_ERROR(Input, "Line 1 has '[1'", read("[1, 2, 3]\n[4, 5, 6]"));
        VERIFY_ERROR(Input, "no row of numbers", read("a,b\n"));
        VERIFY_ERROR(Input, "no rows", read("# nothing\n\n"));
        VERIFY_ERROR(Input, "is empty", read(""));
        VERIFY_ERROR(Input, "control bytes", read("1,2\0\0"s));
    }

    void faultsBeyondTheFirstRowsAreFound()
    {
        std::string text;
        for (int i = 0; i < 3000; ++i)
            text += "1;2\n";
        QCOMPARE(read(text + "3;4,5").array.values<double>().back(), 4.5);
        VERIFY_ERROR(Input, "line 3001 has 3 values", read(text + "3;4;5"));
        VERIFY_ERROR(Input, "Line 3001 has 'x'", read(text + "3;x"));
    }

    void aColumnIsChosenByNameOrNumber()
    {
        const std::string text = "Probe,,\nid,Volts,2\xc2\xb0\nA1,1.5,3\n7,2.5,4";
        QCOMPARE(show(read(text, {.key = "volts"}).array), "float64[2] 1.5 2.5");
        QCOMPARE(show(read(text, {.key = "2"}).array), "float64[2] 3 4");
        QCOMPARE(read(text, {.key = "1"}).description,
                 "table, commas, header on line 2, column 'Volts'");
        QCOMPARE(io::listKeys(scratch_ / "table.csv"), (std::vector{"id"s, "Volts"s, "2°"s}));
        VERIFY_ERROR(Input, "Did you mean 'Volts'?", read(text, {.key = "Vlots"}));
        VERIFY_ERROR(Input, "no column '3'", read(text, {.key = "3"}));
        VERIFY_ERROR(Input, "'a' is there twice", read("a,a\n1,2", {.key = "a"}));
        QCOMPARE(io::listKeys(scratch_ / "table.csv"), (std::vector{"0"s, "1"s}));
        QCOMPARE(show(read("# x y\n1 2", {.key = "y"}).array), "float64[1] 2");
        QCOMPARE(show(read("x,y\n(s),(V)\n1,2", {.key = "y"}).array), "float64[1] 2");
    }

    void complexNumbersAndLongIntegersKeepAllTheirParts()
    {
        QCOMPARE(show(read("a,(1+2j),3\nb,-4j,5").array), "complex128[2, 2] 1+2j 3+0j 0-4j 5+0j");
        const auto loaded =
            read("a,9223372036854775807\nb,-9007199254740993\nc,4", {.dtype = DType::Int64});
        QCOMPARE(show(loaded.array), "int64[3] 9223372036854775807 -9007199254740993 4");
    }

    void aRowPastTheLimitIsRefused()
    {
        VERIFY_ERROR(Input, "more than 10,000,000 cells",
                     read('1' + QByteArray(10'000'001, ',').toStdString()));
    }
};

KERNELPAD_TEST(TableTest)
#include "table_test.moc"
