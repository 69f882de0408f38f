package capacitylab.rsa;

import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/// The RDMs with which networks are compared.
///
/// @param isMeasured true for data from subjects; false for a model, which is labelled as one wherever it is displayed
public record ReferenceRdms(String name, boolean isMeasured, List<Rdm> subjects) {
    public static final int MAX_SUBJECT_COUNT = 500;

    private static final Pattern SCAN_NUMBER_PATTERN =
            Pattern.compile("(?i)(?:^|[\\s|_,/-]+|(?<=\\d))(?:session|sess|ses|scan|run)[\\s:_-]*\\d+");

    public ReferenceRdms {
        Ranges.requireRange("the number of subjects in " + name, subjects.size(), 1, MAX_SUBJECT_COUNT);
    }

    /// Returns one RDM for each subject. RDMs whose names differ only in a session, scan or run number belong to
    /// one subject, and are averaged.
    public static ReferenceRdms groupBySubject(String name, List<Rdm> scans) {
        var scansBySubject = new LinkedHashMap<Object, List<Rdm>>();
        for (Rdm scan : scans) {
            scansBySubject
                    .computeIfAbsent(
                            SCAN_NUMBER_PATTERN.matcher(scan.getName()).find() ? extractSubjectName(scan) : scan,
                            _ -> new ArrayList<>())
                    .add(scan);
        }
        List<Rdm> means = scansBySubject.values().stream()
                .map(subjectScans -> Rdm.computeMean(extractSubjectName(subjectScans.getFirst()), subjectScans))
                .toList();
        return new ReferenceRdms(name, true, DistinctNames.renameDuplicates(means));
    }

    /// Returns the name with the subject count, or with a note that the reference is a model.
    public String getTitle() {
        return isMeasured
                ? name + ", " + TextFormats.formatQuantity(subjects.size(), "subject")
                : name + " (a model, not brain data)";
    }

    /// Returns these RDMs with their stimuli in the order of `stimuli`.
    public ReferenceRdms alignTo(StimulusSet stimuli) {
        return new ReferenceRdms(
                name,
                isMeasured,
                subjects.stream()
                        .map(subject -> subject.alignTo(stimuli.getStimulusList()))
                        .toList());
    }

    /// Returns the element-wise mean of the subjects' RDMs.
    public Rdm computeMeanRdm() {
        return Rdm.computeMean(getTitle(), subjects);
    }

    private static String extractSubjectName(Rdm scan) {
        return StringUtils.defaultIfBlank(
                SCAN_NUMBER_PATTERN.matcher(scan.getName()).replaceAll("").strip(), "subject");
    }
}
