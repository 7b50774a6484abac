//! Prints measurements with a column for each compiler, and sums them up.

/// A table that prints each row as it comes, so that a driver's crash loses nothing.
pub struct Table {
    columns: Vec<String>,
    /// `None` where a compiler failed.
    rows: Vec<Vec<Option<f64>>>,
}

pub fn line(name: &str, cells: impl IntoIterator<Item = String>) {
    let cells: Vec<_> = cells.into_iter().map(|cell| format!("{cell:>12}")).collect();
    println!("{name:40}{}", cells.join(" "));
}

pub fn number(value: Option<f64>) -> String {
    match value {
        None => "FAILED".into(),
        Some(value) if value < 10.0 => format!("{value:.3}"),
        Some(value) => format!("{value:.1}"),
    }
}

impl Table {
    pub fn new(title: &str, columns: impl IntoIterator<Item = String>) -> Self {
        let columns: Vec<_> = columns.into_iter().collect();
        println!();
        line(title, columns.clone());
        Self { columns, rows: Vec::new() }
    }

    pub fn row(&mut self, name: &str, cells: Vec<Option<f64>>) {
        line(name, cells.iter().copied().map(number));
        self.rows.push(cells);
    }

    pub fn is_complete(&self) -> bool {
        self.rows.iter().flatten().all(Option::is_some)
    }

    /// Compares each column with the first, over the rows where none failed.
    pub fn summarize(&self) {
        let rows: Vec<Vec<f64>> = self.rows.iter().filter_map(|row| row.iter().copied().collect()).collect();
        if rows.is_empty() {
            return;
        }
        let summary = |name: &str, of: &dyn Fn(usize) -> f64| {
            line(name, (0..self.columns.len()).map(|column| number(Some(of(column)))));
        };
        let ratios = |column: usize| rows.iter().map(move |row| row[column] / row[0]);
        let title = format!("= total of {} rows", rows.len());
        summary(&title, &|column| rows.iter().map(|row| row[column]).sum());
        if self.columns.len() > 1 {
            summary("= ratio to the first, geometric mean", &|column| geometric_mean(ratios(column)));
            summary("= least ratio", &|column| ratios(column).fold(f64::INFINITY, f64::min));
        }
    }
}

pub fn geometric_mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (sum / count).exp()
}
