#include <kernelpad/ui/devices/property_model.h>

#include <kernelpad/ui/devices/two_line_delegate.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {
namespace {

QList<QStandardItem*> itemsOf(const PropertyRow& row, std::size_t valueCount)
{
    auto* name = new QStandardItem(qt(row.name));
    name->setData(row.values.empty(), HeadingRole);
    name->setData(qt(row.meaning), DetailRole);
    name->setAccessibleDescription(qt(row.meaning));
    if (!row.meaning.empty())
        name->setToolTip(plainToolTip(qt(row.name + '\n' + row.meaning)));
    if (row.differs) {
        name->setData(QStringLiteral("≠"), BadgeRole);
        name->setAccessibleText(PropertyModel::tr("%1, differs").arg(name->text()));
    }
    for (const PropertyRow& child : row.children)
        name->appendRow(itemsOf(child, valueCount));

    QList<QStandardItem*> items{name};
    for (std::size_t i = 0; i < valueCount; ++i) {
        items << new QStandardItem(row.values.empty() ? QString() : qt(row.values[i]));
        items.back()->setToolTip(plainToolTip(items.back()->text()));
    }
    for (QStandardItem* item : items)
        item->setData(row.differs, MarkedRole);
    return items;
}

std::size_t countRows(const std::vector<PropertyRow>& groups, bool differing = false)
{
    std::size_t count = 0;
    for (const PropertyRow& group : groups)
        for (const PropertyRow& row : group.children)
            count += !differing || row.differs ? 1 : 0;
    return count;
}

} // namespace

void PropertyModel::setColumns(const std::vector<Column>& columns)
{
    titles_.clear();
    std::vector<std::vector<Property>> properties;
    for (const Column& column : columns) {
        titles_.push_back(column.title);
        properties.push_back(column.properties);
    }
    all_ = propertyTable(properties);
    rebuild();
}

void PropertyModel::narrow(const QString& search, bool differencesOnly)
{
    search_ = search.toStdString();
    differencesOnly_ = differencesOnly;
    rebuild();
}

QString PropertyModel::tally() const
{
    if (!search_.empty())
        return tr("%1 of %2 properties").arg(countRows(shown_)).arg(countRows(all_));
    if (titles_.size() > 1)
        return tr("%1 of %2 differ").arg(countRows(all_, true)).arg(countRows(all_));
    return tr("%1 properties").arg(countRows(all_));
}

QString PropertyModel::text() const
{
    return qt(tableText(shown_, titles_));
}

void PropertyModel::rebuild()
{
    shown_ = narrowTable(all_, search_, differencesOnly_);
    removeRows(0, rowCount());
    QStringList headers{tr("Property")};
    for (const std::string& title : titles_)
        headers << (titles_.size() == 1 ? tr("Value") : qt(title));
    setColumnCount(static_cast<int>(headers.size()));
    setHorizontalHeaderLabels(headers);
    for (const PropertyRow& group : shown_)
        appendRow(itemsOf(group, titles_.size()));
}

} // namespace kernelpad::ui
