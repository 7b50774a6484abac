use super::*;

fn print(format: &str, arguments: &[&[u8]]) -> String {
    let sizes = arguments.iter().map(|argument| argument.len() as u32).collect();
    let formats = [PrintfFormat::new(0, format, sizes), PrintfFormat::new(7, "text", vec![])];
    let mut report = Report::default();
    decode(&formats, &[&[0; 4], &*arguments.concat()].concat(), &mut report);
    String::from_utf8(report.printed).unwrap()
}

#[test]
fn integers_follow_c() {
    let all = |format: &str, value: i32| {
        print(format, &vec![&value.to_le_bytes()[..]; format.matches('%').count()])
    };
    assert_eq!(all("%d|%5d|%-5d|%05d|%+d|% d|%.4d|%06.3d", 42), "42|   42|42   |00042|+42| 42|0042|   042");
    assert_eq!(all("%i|%u|%x|%hhx|%hhd|%hu|%05d", -2), "-2|4294967294|fffffffe|fe|-2|65534|-0002");
    assert_eq!(all("%#x|%#X|%#o|%#06x|%c|%3c", 65), "0x41|0X41|0101|0x0041|A|  A");
    assert_eq!(all("%d|%.0d|%#x|%#o|%#.0o", 0), "0||0|0|0");
    assert_eq!(print("%ld %lx", &[&i64::MIN.to_le_bytes()[..]; 2]), "-9223372036854775808 8000000000000000");
}

#[test]
fn floats_follow_c() {
    let all = |format: &str, value: f64| {
        print(format, &vec![&value.to_le_bytes()[..]; format.matches('%').count()])
    };
    assert_eq!(
        all("%f|%.0f|%#.0f|%08.2f|%e|%G|%#g|%a", 2.5),
        "2.500000|2|2.|00002.50|2.500000e+00|2.5|2.50000|0x1.4p+1"
    );
    assert_eq!(all("%g|%.2g|%.7g|%.1E", 1234567.0), "1.23457e+06|1.2e+06|1234567|1.2E+06");
    assert_eq!(all("%g|%.0g", 0.0001), "0.0001|0.0001");
    assert_eq!(all("%g", 999999.5), "1e+06");
    assert_eq!(all("%g|%a|%+.1f", -0.0), "-0|-0x0p+0|-0.0");
    assert_eq!(all("%.1a|%.0a|%.15A", 1.96875), "0x2.0p+0|0x2p+0|0X1.F80000000000000P+0");
    assert_eq!(all("%a", 5e-324), "0x0.0000000000001p-1022");
    assert_eq!(all("%f|%05F|%+a", f64::INFINITY), "inf|  INF|+inf");
    assert_eq!(print("%.2f", &[&0.25f32.to_le_bytes()]), "0.25");
}

#[test]
fn vectors_strings_and_stars() {
    assert_eq!(print("%2.1v3hlf", &[bytemuck::cast_slice(&[1f32, 2.0, 3.5])]), "1.0,2.0,3.5");
    assert_eq!(
        print("%#v2hhx %v3hd", &[&[1, 255, 0, 0], bytemuck::cast_slice(&[-1i16, 2, 3, 0])]),
        "0x1,0xff -1,2,3"
    );
    assert_eq!(print("%v2hf", &[&[0, 0x3C, 0, 0xC0]]), "1.000000,-2.000000");
    assert_eq!(print("%s|%-6.2s|100%%", &[&[7, 0, 0, 0][..]; 2]), "text|te    |100%");
    assert_eq!(print("%*d|%y|%d", &[&[3, 0, 0, 0], &[7, 0, 0, 0]]), "  7|%y|%d");
}

#[test]
fn a_record_cut_short_ends_the_output() {
    let formats = [
        PrintfFormat::new(1, "%d;", vec![4]),
        PrintfFormat::new(2, format!("{}at %d\n", PrintfFormat::CHECK_FAILED), vec![4]),
    ];
    let mut report = Report::default();
    decode(&formats, bytemuck::cast_slice(&[1u32, 5, 2, 6, 1, 7, 1]), &mut report);
    assert_eq!((&*report.printed, &*report.failed_checks), (&b"5;7;"[..], &["at 6".to_owned()][..]));
}

#[test]
fn random_formats_and_records_give_bounded_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet: Vec<_> = "%%%%-+ #0123456789.*vvhhlzdiouxXfFeEgGaAcspé".chars().collect();
    for _ in 0..20_000 {
        let text: String =
            (0..random.usize(..12)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        let sizes =
            (0..random.usize(..4)).map(|_| [0, 1, 3, 4, 4, 8, 12, 64, u32::MAX][random.usize(..9)]).collect();
        let mut records = vec![0; 4 + random.usize(..100)];
        random.fill(&mut records[4..]);
        let mut report = Report::default();
        decode(&[PrintfFormat::new(0, text, sizes)], &records, &mut report);
        assert!(report.printed.len() < 3 * 16 * 2 * MAX_FIELD);
    }
}
